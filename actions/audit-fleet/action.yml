# Written by "npm run generate". Edit the source, not this file.
name: StageFreight audit-fleet
description: Show who differs from the template and how, and which pull requests are stuck. It writes to no satellite.
inputs:
  path:
    description: "The repo's directory in the workspace. Default: the top."
  only:
    description: Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs. One per line.
  shard:
    description: Only the i-th of n parts of the fleet, counted from 1.
  check:
    description: Exit 1 if any file is neither the same as the template's nor excluded.
    default: "false"
  frozen-lockfile:
    description: Fail on a ref that treelay.lock does not pin, and never write the lock.
    default: "false"
  html:
    description: Write the audit to this file, as a page that needs no network.
  dashboard:
    description: Keep the audit's part of the dashboard issue in the policy repo up to date.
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
  html:
    description: "From `audit-fleet`: the path of the audit's page."
runs:
  using: node24
  main: ../../dist/actions/audit-fleet.js
