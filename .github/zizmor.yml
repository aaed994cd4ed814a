rules:
  unpinned-uses:
    config:
      policies:
        # The manual's workflows follow major tags, and so does the installer of the test tools.
        actions/*: ref-pin
        stagefreight/*: ref-pin
        mamba-org/setup-micromamba: ref-pin
        "*": hash-pin
  secrets-outside-env:
    # The starter workflow's one job also previews pull requests, so no environment could keep its token to the
    # default branch. The manual says so, and shows separate jobs that do.
    ignore: [reconcile.yml, reconcile.yaml]
