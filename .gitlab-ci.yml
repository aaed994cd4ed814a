include:
  - local: gitlab-ci/catalog-release.yml
