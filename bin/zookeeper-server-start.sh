#!/usr/bin/env bash
# Starts a ZooKeeper server, alone or as one of an ensemble.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

read_server_arguments "Usage: ${0##*/} [-daemon] zookeeper.properties
Starts a ZooKeeper server. With -daemon, it runs in the background and the script returns once it has started.

Examples:
  zookeeper-server-start.sh -daemon config/zookeeper.properties" "$@"
run_server "$ZOOKEEPER_CLASS" zookeeper "ZooKeeper started" -Xmx512M "-XX:+UseSerialGC"
