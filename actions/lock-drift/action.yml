# Written by "npm run generate". Edit the source, not this file.
name: StageFreight lock-drift
description: Report the pins whose upstream has moved.
inputs:
  path:
    description: "The repo's directory in the workspace. Default: the top."
  check:
    description: Write nothing, and exit 1 if the lock would change.
    default: "false"
  update:
    description: When pins have moved, open one pull request that bumps them.
    default: "false"
  dry-run:
    description: Show what would change, and write nothing.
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
  main: ../../dist/actions/lock-drift.js
