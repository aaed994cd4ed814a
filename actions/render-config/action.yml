# Written by "npm run generate". Edit the source, not this file.
name: StageFreight render-config
description: Give later steps the effective config, its facts and its OCI labels.
inputs:
  path:
    description: "The repo's directory in the workspace. Default: the top."
  dry-run:
    description: Leave the preset cache as it is.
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
  config:
    description: "From `render-config`: the effective config, as JSON."
  facts:
    description: "From `render-config`: a JSON map from each fact's name to its value."
  labels:
    description: "From `render-config`: the OCI labels, one `name=value` per line."
runs:
  using: node24
  main: ../../dist/actions/render-config.js
