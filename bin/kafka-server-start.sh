#!/usr/bin/env bash
# Starts a broker.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

read_server_arguments "Usage: ${0##*/} [-daemon] server.properties [--override KEY=VALUE]...
Starts a broker. With -daemon, it runs in the background and the script returns once it serves.

Examples:
  kafka-server-start.sh config/server.properties
  kafka-server-start.sh -daemon config/server-1.properties --override log.dirs=/var/lib/kafka" "$@"

# The id goes on the command line, where kafka-server-stop.sh --node-id looks for it. The last one given counts.
node_id=$({ cat "$config_file" && printf '\n%s' "${arguments[@]#--override=}"; } |
  LC_ALL=C sed -En 's/^[[:space:]]*(broker|node)\.id[[:space:]=:]+(-1|[0-9]+)[[:space:]]*$/\2/p' | tail -n 1)
node_id=${node_id#-1}

# At their usual thresholds the compilers spend more time on code that only the start runs than the start itself takes.
run_server "$BROKER_CLASS" server "Broker ${node_id:-[0-9]+} started" -Xmx512M \
  "-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:+ExplicitGCInvokesConcurrent -XX:CompileThresholdScaling=2" \
  "-Dodradek.node.id=$node_id"
