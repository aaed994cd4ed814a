# Written by "npm run generate". Edit the source, not this file.
spec:
  component:
    - sha
  inputs:
    path:
      description: "The repo's directory in the workspace. Default: the top."
      type: string
      default: ""
    only:
      description: Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs. One per line.
      type: string
      default: ""
    shard:
      description: Only the i-th of n parts of the fleet, counted from 1.
      type: string
      default: ""
    check:
      description: Exit 1 if any file is neither the same as the template's nor excluded.
      type: boolean
      default: false
    frozen-lockfile:
      description: Fail on a ref that treelay.lock does not pin, and never write the lock.
      type: boolean
      default: false
    html:
      description: Write the audit to this file, as a page that needs no network.
      type: string
      default: ""
    dashboard:
      description: Keep the audit's part of the dashboard issue in the policy repo up to date.
      type: boolean
      default: false
    token:
      description: "A variable that holds a token for this GitLab, such as `$FLEET_TOKEN`. Default: the job's own, which cannot open merge requests or comment."
      type: string
      default: ""
    bundle-url:
      description: "The git address of your copy of this project, with an optional `#ref`. Default: `stagefreight/reconcile` on this GitLab, at the included revision."
      type: string
      default: ""
    job-name:
      description: The job's name.
      type: string
      default: stagefreight-audit-fleet
      regex: ^[\w-]{1,80}$
    stage:
      description: The job's stage.
      type: string
      default: test
    image:
      description: An image with git 2.31 or later, a POSIX shell and Node 20 or later.
      type: string
      default: node:24
    rules:
      description: "When the job runs. Default: the default branch for a job that writes, every pipeline for `render-config` and `resolve-presets`, else every pipeline but a branch's that has a merge request."
      type: array
      default:
        - if: $CI_MERGE_REQUEST_IID
        - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
        - if: $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
          when: never
        - if: $CI_COMMIT_BRANCH || $CI_COMMIT_TAG
---
$[[ inputs.job-name ]]:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  rules: $[[ inputs.rules ]]
  inherit:
    default:
      - tags
      - retry
  resource_group: $[[ inputs.job-name ]]-${CI_COMMIT_REF_SLUG}-${CI_NODE_INDEX}
  variables:
    STAGEFREIGHT_INPUT_PATH:
      value: $[[ inputs.path ]]
      expand: false
    STAGEFREIGHT_INPUT_ONLY:
      value: $[[ inputs.only ]]
      expand: false
    STAGEFREIGHT_INPUT_SHARD:
      value: $[[ inputs.shard ]]
      expand: false
    STAGEFREIGHT_INPUT_CHECK:
      value: "$[[ inputs.check ]] "
      expand: false
    STAGEFREIGHT_INPUT_FROZEN_LOCKFILE:
      value: "$[[ inputs.frozen-lockfile ]] "
      expand: false
    STAGEFREIGHT_INPUT_HTML:
      value: $[[ inputs.html ]]
      expand: false
    STAGEFREIGHT_INPUT_DASHBOARD:
      value: "$[[ inputs.dashboard ]] "
      expand: false
    STAGEFREIGHT_INPUT_TOKEN: $[[ inputs.token ]]
    STAGEFREIGHT_INPUT_BUNDLE_URL: $[[ inputs.bundle-url ]]
    STAGEFREIGHT_INPUT_JOB_NAME:
      value: $[[ inputs.job-name ]]
      expand: false
    STAGEFREIGHT_REVISION: $[[ component.sha ]]
  script:
    - |
      # Trust this GitLab's certificate as the runner does. What the job trusts already stays trusted.
      if [ -s "${CI_SERVER_TLS_CA_FILE:-}" ]; then
        authorities=$(mktemp)
        { cat "$CI_SERVER_TLS_CA_FILE"; echo; [ ! -r "${NODE_EXTRA_CA_CERTS:-}" ] || cat "$NODE_EXTRA_CA_CERTS"; } >"$authorities"
        count=${GIT_CONFIG_COUNT:-0}
        export NODE_EXTRA_CA_CERTS="$authorities" GIT_CONFIG_COUNT=$((count + 1)) \
          "GIT_CONFIG_KEY_$count=http.$CI_SERVER_URL.sslCAInfo" "GIT_CONFIG_VALUE_$count=$authorities"
      fi
    - |
      # Fetch the program: a component brings nothing but its YAML.
      source=${STAGEFREIGHT_INPUT_BUNDLE_URL:-$CI_SERVER_URL/stagefreight/reconcile.git}
      case $source in *#*) revision=${source##*#} ;; *) revision=$STAGEFREIGHT_REVISION ;; esac
      bundle=$(mktemp -d)
      git init -q --object-format=sha1 "$bundle"
      # Git offers the job's token to this GitLab and to no other host.
      login='!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'
      if ! GIT_TERMINAL_PROMPT=0 git -C "$bundle" -c "credential.$CI_SERVER_URL.helper=$login" \
        fetch -q --depth 1 --end-of-options "${source%#*}" "$revision"; then
        echo "error: Could not fetch stagefreight at $revision. Set the input bundle-url to your copy's git address, and let this project's job token read it." >&2
        exit 1
      fi
      git -C "$bundle" checkout -q FETCH_HEAD -- dist
    - node "$bundle/dist/component.js" audit-fleet
  artifacts:
    when: always
    expose_as: $[[ inputs.job-name ]]
    paths:
      - stagefreight-reports/$[[ inputs.job-name ]]/
    reports:
      codequality: stagefreight-reports/$[[ inputs.job-name ]]/code-quality.json
      dotenv: stagefreight-reports/$[[ inputs.job-name ]]/outputs.env
