# Written by "npm run generate". Edit the source, not this file.
name: StageFreight reconcile
description: Keep a fleet of repos in step with a policy repo, through pull requests that keep their own edits.
branding:
  icon: git-pull-request
  color: blue
inputs:
  command:
    description: What to do. One of `auto`, `reconcile-dry-run`, `update-satellite`, `update`.
    default: auto
  path:
    description: "The repo's directory in the workspace. Default: the top."
  only:
    description: Only satellites whose id or location matches. One per line.
  check:
    description: Write nothing, and exit 1 if any satellite is behind.
    default: "false"
  comment:
    description: Post a preview on its pull request, as one comment that is edited in place.
    default: "true"
  dry-run:
    description: Show what would change, and write nothing.
    default: "false"
  set:
    description: Give a template variable. One per line.
  to:
    description: Follow this branch, tag, commit or range of the template from now on.
  adopt:
    description: Where a file that the template brings is already there and conflicts, keep yours or take the template's. One of `keep`, `take`.
  token:
    description: A token for the forge that runs the job. The job's own token reaches only this repo.
    default: ${{ github.token }}
  job-token:
    description: Leave it unset. It tells the action whether `token` is the job's own.
    default: ${{ github.token }}
outputs:
  report:
    description: The path of the JSON report.
  changed:
    description: "`true` if anything changed or would change, else `false`."
  pull-requests:
    description: The addresses of the open pull requests, as a JSON list.
runs:
  using: node24
  main: dist/action.js
