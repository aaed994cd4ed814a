rules:
  unpinned-uses:
    config:
      policies:
        # The manual's workflows follow major tags, and so does the installer of the test tools.
        actions/*: ref-pin
        stagefreight/*: ref-pin
        mamba-org/setup-micromamba: ref-pin
        "*": hash-pin
