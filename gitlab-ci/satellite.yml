# A satellite that reads its config and publishes its metadata. Copy it there as .gitlab-ci.yml.
# One pipeline for each change, with every job in it.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - if: $CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH || $CI_COMMIT_TAG

include:
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/resolve-presets@1
    inputs:
      stage: .pre
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/render-config@1
    inputs:
      stage: .pre
  - component: $CI_SERVER_FQDN/stagefreight/reconcile/publish-metadata@1
    inputs:
      token: $METADATA_TOKEN
      stage: deploy

build:
  stage: build
  image: node:24
  script:
    - node -p 'JSON.parse(process.env.STAGEFREIGHT_FACTS).slug'
    - cat stagefreight-reports/stagefreight-render-config/labels.txt
