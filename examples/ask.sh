#!/bin/sh
# Runs a command once it is approved in agenttui:
#
#   agenttui run -- examples/ask.sh make build
set -eu

field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }

# The endpoint file is read for every call, since the secret changes when the bridge restarts.
bridge() {
	route=$1 && shift
	printf 'Authorization: Bearer %s' "$(field secret <"$AGENTTUI_ENDPOINT")" |
		curl --silent --show-error --fail --header @- \
			--unix-socket "$(field socket <"$AGENTTUI_ENDPOINT")" "$@" "http://bridge$route"
}

report() { bridge /agent-state --data "{\"agent_id\":\"$AGENTTUI_SESSION\",\"pid\":$$,$1}"; }

prompt=$(printf %s "$*" | base64 | tr -d '\n')
report "\"event\":\"approval_request\",\"request_id\":\"ask-$$\",\"tool\":\"Bash\",\"prompt_b64\":\"$prompt\""
outcome=$(bridge "/agent-state/$AGENTTUI_SESSION/ask-$$" | field outcome)

status=1
if [ "$outcome" = approved ]; then
	status=0 && "$@" || status=$?
else
	echo "not run: ${outcome:-no answer}" >&2
fi
report '"event":"ended"'
exit "$status"
