#!/bin/sh
# Makes docs/demo.svg from the real demo, in a private tmux server.
set -eu
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
private() { env -i HOME="$work" PATH="$PATH" LANG=C.UTF-8 tmux -f /dev/null -S "$work/tmux" "$@"; }
trap 'private kill-server 2>/dev/null; rm -rf "$work"' EXIT

await() {
	for _ in $(seq 100); do
		private capture-pane -p | grep -qE "$1" && return
		sleep 0.2
	done
	echo "the demo never showed: $1" >&2
	exit 1
}

go build -o "$work/" ./cmd/agenttui ./tools/picture
private new-session -d -x 124 -y 31 "TERM=xterm-256color '$work/agenttui' demo"
await 'Idle .2'
await 'Quarantine .1'
await 'Needs attention .11'
await 'orphan'
await 'waiting ([5-9]|[1-9][0-9])s'
private capture-pane -e -p -N | "$work/picture" >docs/demo.svg
