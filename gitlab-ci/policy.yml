include:
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/reconcile@1
    inputs:
      token: $FLEET_TOKEN
