# Publishes the components of this project, or of your copy of it, to the CI/CD Catalog, which `@1` needs.
# The project must have a description, and "CI/CD Catalog project" turned on.
catalog-release:
  stage: deploy
  image: registry.gitlab.com/gitlab-org/cli:latest
  rules:
    - if: $CI_COMMIT_TAG =~ /^v?\d+\.\d+\.\d+$/
  script:
    # A component's job fetches the bundle from the released commit.
    - test -f dist/component.js
  release:
    tag_name: $CI_COMMIT_TAG
    description: See CHANGELOG.md for the changes in $CI_COMMIT_TAG.
