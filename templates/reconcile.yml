# Written by "npm run generate". Edit the source, not this file.
spec:
  component:
    - sha
  inputs:
    command:
      description: What to do. One of `auto`, `reconcile-dry-run`, `update-satellite`, `audit-fleet`, `lock-drift`, `resolve-presets`, `render-config`, `publish-metadata`, `update`, `promote`, `doctor`.
      type: string
      default: auto
      options:
        - auto
        - reconcile-dry-run
        - update-satellite
        - audit-fleet
        - lock-drift
        - resolve-presets
        - render-config
        - publish-metadata
        - update
        - promote
        - doctor
    path:
      description: "The repo's directory in the workspace. Default: the top."
      type: string
      default: ""
    check:
      description: Write nothing, and exit 1 if any satellite is behind.
      type: boolean
      default: false
    update:
      description: When pins have moved, open one pull request that bumps them.
      type: boolean
      default: false
    dry-run:
      description: Show what would change, and write nothing.
      type: boolean
      default: false
    only:
      description: Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs. One per line.
      type: string
      default: ""
    shard:
      description: Only the i-th of n parts of the fleet, counted from 1.
      type: string
      default: ""
    frozen-lockfile:
      description: Fail on a ref that treelay.lock does not pin, and never write the lock.
      type: boolean
      default: false
    comment:
      description: Post a preview on its pull request, as one comment that is edited in place.
      type: boolean
      default: true
    force:
      description: Write even if the policy is not the clean tip of its default branch.
      type: boolean
      default: false
    refresh:
      description: "In a satellite's own update: run the commands of its stack's `refresh`. For `resolve-presets`: ask the source about pinned presets too."
      type: boolean
      default: false
    dashboard:
      description: Keep an issue in the policy repo that lists each satellite's state.
      type: boolean
      default: false
    html:
      description: Write the audit to this file, as a page that needs no network.
      type: string
      default: ""
    set:
      description: Give a template variable. One per line.
      type: string
      default: ""
    to:
      description: "For `update`: the branch, tag, commit or range of the template to follow. For `promote`: the layer."
      type: string
      default: ""
    adopt:
      description: Where a file that the template brings is already there, keep it as it is, or take the template's values. One of `keep`, `take`.
      type: string
      default: ""
      options:
        - ""
        - keep
        - take
    adopt-from:
      description: "The template as it was when the directory was made from it: the base of the first merge."
      type: string
      default: ""
    branch:
      description: "For a git layer or a policy repo: the branch to commit on."
      type: string
      default: ""
    absorb:
      description: Send each hunk or key to the layer that produced it.
      type: boolean
      default: false
    templatize:
      description: Turn this repo's values in new lines into placeholders.
      type: boolean
      default: false
    literal:
      description: Let this repo's text replace a placeholder, for every repo.
      type: boolean
      default: false
    files:
      description: "For `promote`: the files or directories. Default: every edited managed file. One per line."
      type: string
      default: ""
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
      default: stagefreight-reconcile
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
    STAGEFREIGHT_INPUT_COMMAND:
      value: $[[ inputs.command ]]
      expand: false
    STAGEFREIGHT_INPUT_PATH:
      value: $[[ inputs.path ]]
      expand: false
    STAGEFREIGHT_INPUT_CHECK:
      value: "$[[ inputs.check ]] "
      expand: false
    STAGEFREIGHT_INPUT_UPDATE:
      value: "$[[ inputs.update ]] "
      expand: false
    STAGEFREIGHT_INPUT_DRY_RUN:
      value: "$[[ inputs.dry-run ]] "
      expand: false
    STAGEFREIGHT_INPUT_ONLY:
      value: $[[ inputs.only ]]
      expand: false
    STAGEFREIGHT_INPUT_SHARD:
      value: $[[ inputs.shard ]]
      expand: false
    STAGEFREIGHT_INPUT_FROZEN_LOCKFILE:
      value: "$[[ inputs.frozen-lockfile ]] "
      expand: false
    STAGEFREIGHT_INPUT_COMMENT:
      value: "$[[ inputs.comment ]] "
      expand: false
    STAGEFREIGHT_INPUT_FORCE:
      value: "$[[ inputs.force ]] "
      expand: false
    STAGEFREIGHT_INPUT_REFRESH:
      value: "$[[ inputs.refresh ]] "
      expand: false
    STAGEFREIGHT_INPUT_DASHBOARD:
      value: "$[[ inputs.dashboard ]] "
      expand: false
    STAGEFREIGHT_INPUT_HTML:
      value: $[[ inputs.html ]]
      expand: false
    STAGEFREIGHT_INPUT_SET:
      value: $[[ inputs.set ]]
      expand: false
    STAGEFREIGHT_INPUT_TO:
      value: $[[ inputs.to ]]
      expand: false
    STAGEFREIGHT_INPUT_ADOPT:
      value: $[[ inputs.adopt ]]
      expand: false
    STAGEFREIGHT_INPUT_ADOPT_FROM:
      value: $[[ inputs.adopt-from ]]
      expand: false
    STAGEFREIGHT_INPUT_BRANCH:
      value: $[[ inputs.branch ]]
      expand: false
    STAGEFREIGHT_INPUT_ABSORB:
      value: "$[[ inputs.absorb ]] "
      expand: false
    STAGEFREIGHT_INPUT_TEMPLATIZE:
      value: "$[[ inputs.templatize ]] "
      expand: false
    STAGEFREIGHT_INPUT_LITERAL:
      value: "$[[ inputs.literal ]] "
      expand: false
    STAGEFREIGHT_INPUT_FILES:
      value: $[[ inputs.files ]]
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
    - node "$bundle/dist/component.js" reconcile
  artifacts:
    when: always
    expose_as: $[[ inputs.job-name ]]
    paths:
      - stagefreight-reports/$[[ inputs.job-name ]]/
    reports:
      codequality: stagefreight-reports/$[[ inputs.job-name ]]/code-quality.json
      dotenv: stagefreight-reports/$[[ inputs.job-name ]]/outputs.env
