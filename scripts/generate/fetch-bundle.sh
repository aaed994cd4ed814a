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
