// The CI set-up of a new policy repo. The manual shows these same texts, and the end-to-end tests run them.

export interface Starter {
  path: string;
  text: string;
}

/** `host` is where the actions are, for a runner that would look elsewhere. */
export function githubStarter(defaultBranch = "main", host = ""): Starter {
  const text = `name: Reconcile
on:
  pull_request:
  push: { branches: [${JSON.stringify(defaultBranch)}] }
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:
permissions: { contents: read }
concurrency: reconcile-\${{ github.ref }}
jobs:
  reconcile:
    runs-on: ubuntu-latest
    steps:
      - uses: ${host}actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ${host}stagefreight/reconcile@v1
        with:
          token: \${{ secrets.FLEET_TOKEN }}
`;
  return { path: ".github/workflows/reconcile.yml", text };
}

export function gitlabStarter(): Starter {
  const text = `include:
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/reconcile@1
    inputs:
      token: $FLEET_TOKEN
`;
  return { path: ".gitlab-ci.yml", text };
}
