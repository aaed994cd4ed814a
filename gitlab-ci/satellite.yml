# A satellite that reads its config and publishes its metadata. Copy it there as .gitlab-ci.yml.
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
