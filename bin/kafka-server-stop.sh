#!/usr/bin/env bash
# Stops the brokers that were started from this installation, or one of them, and waits until they have ended.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

usage="Usage: ${0##*/} [--node-id=ID]
Stops the brokers that were started from this installation, and waits until they have ended.

Examples:
  kafka-server-stop.sh
  kafka-server-stop.sh --node-id=1"
one_broker='^--node-id[= ]([0-9]+)$'
if (($# == 0)); then
  stop_servers broker "$BROKER_CLASS"
elif [[ $* =~ $one_broker ]]; then
  stop_servers "broker with id ${BASH_REMATCH[1]}" "$BROKER_CLASS" " -Dodradek.node.id=${BASH_REMATCH[1]} "
elif [[ $* == -h || $* == --help ]]; then
  echo "$usage"
elif [[ $1 == --node-id || $1 == --node-id=* ]]; then
  fail "--node-id takes one broker's id, as in --node-id=1."
else
  fail_unknown "$1" "$usage"
fi
