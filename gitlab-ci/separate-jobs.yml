# A large fleet, with a job for each concern. Copy it to the policy repo as .gitlab-ci.yml.
# One pipeline for each change, with every job in it.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - if: $CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH || $CI_COMMIT_TAG

include:
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/reconcile-dry-run@1
    inputs:
      token: $PREVIEW_TOKEN
      rules:
        - if: $CI_MERGE_REQUEST_IID
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/update-satellite@1
    inputs:
      token: $FLEET_TOKEN
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/lock-drift@1
    inputs:
      token: $FLEET_TOKEN
      update: true
      rules:
        - if: $CI_PIPELINE_SOURCE == "schedule"

# Each parallel job takes one shard of the fleet.
stagefreight-update-satellite:
  parallel: 2
