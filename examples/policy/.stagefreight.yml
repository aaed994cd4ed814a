version: 1

orgs:
  acme:
    maintainer: Platform team <platform@example.com>
    aliases: { handle: acmehq }

forges:
  hub: { provider: github, url: "https://github.com", credentials: GITHUB }

registries:
  dockerhub: { provider: docker, url: docker.io, credentials: DOCKER, default_path: "{org.handle}/{repo}" }

repos:
  primary: { forge: hub, project: acme/policy, roles: [primary], branches: { default: main } }

governance:
  stacks:
    node:
      template: templates/node-service
      values: { node: 22 }
      config:
        lint: { preset: preset/lint.yml }
      pull_request: { labels: [policy] }
      repos:
        web: acme/web
        worker: acme/worker
        api:
          at: acme/api
          title: Acme API
          description: [The public API., The public HTTP API behind every Acme app.]
          values: { node: 24 }
          mixins: [templates/with-docker]

    go:
      template: templates/go-service
      config:
        lint: { preset: preset/lint.yml }
        builds: { preset: preset/build-go.yml }
      pull_request: { labels: [policy] }
      repos:
        billing: acme/billing
        gateway:
          at: acme/gateway
          mixins: [templates/with-docker]
