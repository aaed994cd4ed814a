# Written by "npm run generate". Edit the source, not this file.
name: StageFreight resolve-presets
description: Fetch every preset, refresh the cache, and say where each came from.
inputs:
  path:
    description: "The repo's directory in the workspace. Default: the top."
  refresh:
    description: Fetch pinned presets again, to take a tag that has moved.
    default: "false"
  dry-run:
    description: Leave the preset cache as it is.
    default: "false"
  check:
    description: Write nothing, and fail if anything would change.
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
  main: ../../dist/actions/resolve-presets.js
