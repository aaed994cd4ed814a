name: StageFreight reconcile
description: Bring a fleet of repos in step with a policy repo.
inputs:
  path: { description: The policy repo's directory. }
  token: { description: A token for the forge that runs the job., default: "${{ github.token }}" }
  only: { description: Globs of satellites, one per line. }
runs:
  using: node24
  main: dist/action.js
