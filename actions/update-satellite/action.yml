# Written by "npm run generate". Edit the source, not this file.
name: StageFreight update-satellite
description: Open, update and close the pull request in each satellite.
inputs:
  path:
    description: "The repo's directory in the workspace. Default: the top."
  only:
    description: Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs. One per line.
  shard:
    description: Only the i-th of n parts of the fleet, counted from 1.
  check:
    description: Write nothing, and exit 1 if any satellite is behind.
    default: "false"
  frozen-lockfile:
    description: Fail on a ref that treelay.lock does not pin, and never write the lock.
    default: "false"
  dry-run:
    description: Show what would change, and write nothing.
    default: "false"
  force:
    description: Write even if the policy is not the clean tip of its default branch.
    default: "false"
  refresh:
    description: In a satellite's own run, run the commands of its stack's `refresh`. A fleet run always does.
    default: "false"
  dashboard:
    description: Keep an issue in the policy repo that lists each satellite's state.
    default: "false"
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
  main: ../../dist/actions/update-satellite.js
