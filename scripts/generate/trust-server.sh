# Trust this GitLab's certificate as the runner does. What the job trusts already stays trusted.
if [ -s "${CI_SERVER_TLS_CA_FILE:-}" ]; then
  authorities=$(mktemp)
  { cat "$CI_SERVER_TLS_CA_FILE"; echo; [ ! -r "${NODE_EXTRA_CA_CERTS:-}" ] || cat "$NODE_EXTRA_CA_CERTS"; } >"$authorities"
  count=${GIT_CONFIG_COUNT:-0}
  export NODE_EXTRA_CA_CERTS="$authorities" GIT_CONFIG_COUNT=$((count + 1)) \
    "GIT_CONFIG_KEY_$count=http.$CI_SERVER_URL.sslCAInfo" "GIT_CONFIG_VALUE_$count=$authorities"
fi
