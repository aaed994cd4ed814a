# Pushing a tag such as v1.2.3 publishes a release, and moves v1 to it.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
concurrency: release
jobs:
  dist:
    uses: ./.github/workflows/check-dist.yml
  release:
    needs: dist
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # To move the tag and publish the release.
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      # Last, since GitHub can refuse the job's token a tag whose workflow files differ.
      - name: Move the major tag to its newest release
        run: |
          major=${GITHUB_REF_NAME%%.*}
          newest=$(git tag --list "$major.*" --sort=version:refname | grep -v -e - | tail -n 1)
          gh auth setup-git
          refspec="$(git rev-parse "$newest^{commit}"):refs/tags/$major"
          if ! git push --force origin "$refspec"; then
            echo "::error::The release is out, but $major has not moved. Run with your own login: git push --force origin $refspec"
            exit 1
          fi
