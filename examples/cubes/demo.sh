#!/usr/bin/env bash
# Runs a Cubes server and a crowd of bots over a bad link, then checks every bot's replicas against the paused host.
# Where there is a display, a window joins the game too.
set -euo pipefail

readonly bots=32 loss=0.1 latency_ms=100 tick_rate=30 settle_seconds=8
readonly usage='Usage: demo.sh BIN_DIR [--headless] [--seconds N]'

bin=''
seconds=''
window=true
work=''
server_pid=''
bots_pid=''
window_pid=''

fail() {
  echo "demo.sh: $2" >&2
  exit "$1"
}

read_arguments() {
  while (($# > 0)); do
    case $1 in
      --headless) window=false ;;
      --seconds)
        [[ ${2-} =~ ^[1-9][0-9]{0,5}$ ]] || fail 2 "--seconds needs a whole number from 1 to 999999, not '${2-}'"
        seconds=$2
        shift
        ;;
      -h | --help)
        echo "$usage"
        exit 0
        ;;
      *)
        [[ $1 != -* && -z $bin ]] || fail 2 "unexpected argument '$1'. $usage"
        bin=$1
        ;;
    esac
    shift
  done
  [[ -n $bin ]] || fail 2 "BIN_DIR is missing. $usage"
  for program in replicate-server replicate-client; do
    [[ -x $bin/$program ]] || fail 1 "$bin/$program is missing; ./dev build makes it"
  done
}

choose_window() {
  [[ -n ${DISPLAY-}${WAYLAND_DISPLAY-} ]] || window=false
  if $window && [[ ! -x $bin/cubes ]]; then
    echo "There is no window, because $bin/cubes is missing. Building it needs SDL2." >&2
    window=false
  fi
  if $window; then seconds=${seconds:-60}; else seconds=${seconds:-15}; fi
}

clean_up() {
  trap '' INT TERM HUP
  for pid in $window_pid $bots_pid $server_pid; do
    kill "$pid" 2>/dev/null || true
  done
  wait
  rm -rf "$work"
}

# Shows the server's log up to the first line that matches a pattern, leaving its groups in BASH_REMATCH.
follow_log_until() {
  local line
  while IFS= read -r line <&3; do
    echo "$line" >&2
    if [[ $line =~ $1 ]]; then return; fi
  done
  fail 1 'the server stopped early'
}

# Follows the log until it names a tick past the end of the demo. That is usually the line about the server's pause. If
# the inspector has paused the server already, there is no such line, and a status line gives the tick instead.
follow_log_to_the_last_tick() {
  local tick=0
  while ((tick <= seconds * tick_rate)); do
    follow_log_until 'tick ([0-9]+)'
    tick=${BASH_REMATCH[1]}
  done
}

start_server() {
  mkfifo "$work/log"
  "$bin/replicate-server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --pause-at $((seconds * tick_rate + 1)) \
    --dump "$work/host.jsonl" 2>"$work/log" &
  server_pid=$!
  exec 3<"$work/log"
}

start_bots() {
  "$bin/replicate-client" bots "$1" --count $bots --loss $loss --latency $latency_ms --dump "$work/bots.jsonl" --json \
    >"$work/totals.json" &
  bots_pid=$!
}

open_window() {
  "$bin/cubes" --join "$1" --name You --loss $loss --latency $latency_ms >&2 &
  window_pid=$!
}

# The window must close before the bots settle, so that they all learn that its player has gone.
close_window() {
  kill "$window_pid" 2>/dev/null || true
  wait "$window_pid" || echo "The window ended with status $?. The bots are checked without it." >&2
  window_pid=''
}

# The server goes first: a bot that left would take its players out of the world before the host's dump.
stop_all() {
  local server_status=0 bots_status=0
  kill "$server_pid" 2>/dev/null || true
  cat <&3 >&2
  wait "$server_pid" || server_status=$?
  server_pid=''
  wait "$bots_pid" || bots_status=$?
  bots_pid=''
  ((server_status == 0)) || fail 1 "the server ended with status $server_status"
  ((bots_status == 0)) || fail 1 "the bots ended with status $bots_status"
  grep -q "\"ready\":$bots," "$work/totals.json" || fail 1 "not all $bots bots became ready"
}

read_arguments "$@"
choose_window
work=$(mktemp -d)
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

echo "Cubes: $bots bots play for $seconds s, with a loss of $loss each way and a round trip of $latency_ms ms."
start_server
follow_log_until 'inspector .* at (http://[^ ]+)'
inspector=${BASH_REMATCH[1]}
follow_log_until 'listening on ([0-9.:]+)'
address=${BASH_REMATCH[1]}
echo "Watch it in the inspector: $inspector"
start_bots "$address"
if $window; then open_window "$address"; fi
follow_log_to_the_last_tick
if $window; then close_window; fi
echo "The world is paused. The bots get $settle_seconds s to repair what they lost."
sleep $settle_seconds
stop_all
"$bin/replicate-client" compare "$work/host.jsonl" "$work/bots.jsonl"
