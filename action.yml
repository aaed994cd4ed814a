# Written by "npm run generate". Edit the source, not this file.
name: StageFreight reconcile
description: Keep a fleet of repos in step with a policy repo, through pull requests that keep their own edits.
branding:
  icon: git-pull-request
  color: blue
inputs:
  command:
    description: What to do. One of `auto`, `reconcile-dry-run`, `update-satellite`, `audit-fleet`, `lock-drift`, `resolve-presets`, `render-config`, `publish-metadata`, `update`, `promote`, `doctor`.
    default: auto
  path:
    description: "The repo's directory in the workspace. Default: the top."
  check:
    description: Write nothing, and exit 1 if any satellite is behind.
    default: "false"
  update:
    description: When pins have moved, open one pull request that bumps them.
    default: "false"
  dry-run:
    description: Show what would change, and write nothing.
    default: "false"
  only:
    description: Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs. One per line.
  shard:
    description: Only the i-th of n parts of the fleet, counted from 1.
  frozen-lockfile:
    description: Fail on a ref that treelay.lock does not pin, and never write the lock.
    default: "false"
  comment:
    description: Post a preview on its pull request, as one comment that is edited in place.
    default: "true"
  force:
    description: Write even if the policy is not the clean tip of its default branch.
    default: "false"
  refresh:
    description: "In a satellite's own update: run the commands of its stack's `refresh`. For `resolve-presets`: ask the source about pinned presets too."
    default: "false"
  dashboard:
    description: Keep an issue in the policy repo that lists each satellite's state.
    default: "false"
  html:
    description: Write the audit to this file, as a page that needs no network.
  set:
    description: Give a template variable. One per line.
  to:
    description: "For `update`: the branch, tag, commit or range of the template to follow. For `promote`: the layer."
  adopt:
    description: Where a file that the template brings is already there, keep it as it is, or take the template's values. One of `keep`, `take`.
  adopt-from:
    description: "The template as it was when the directory was made from it: the base of the first merge."
  branch:
    description: "For a git layer or a policy repo: the branch to commit on."
  absorb:
    description: Send each hunk or key to the layer that produced it.
    default: "false"
  templatize:
    description: Turn this repo's values in new lines into placeholders.
    default: "false"
  literal:
    description: Let this repo's text replace a placeholder, for every repo.
    default: "false"
  files:
    description: "For `promote`: the files or directories. Default: every edited managed file. One per line."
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
  config:
    description: "From `render-config`: the effective config, as JSON."
  facts:
    description: "From `render-config`: a JSON map from each fact's name to its value."
  labels:
    description: "From `render-config`: the OCI labels, one `name=value` per line."
  html:
    description: "From `audit-fleet`: the path of the audit's page."
runs:
  using: node24
  main: dist/action.js
