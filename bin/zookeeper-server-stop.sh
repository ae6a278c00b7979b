#!/usr/bin/env bash
# Stops the ZooKeeper servers that were started from this installation, and waits until they have ended.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

usage="Usage: ${0##*/}
Stops the ZooKeeper servers that were started from this installation, and waits until they have ended.

Examples:
  kafka-server-stop.sh && zookeeper-server-stop.sh"
case $* in
  '') stop_servers "ZooKeeper server" "$ZOOKEEPER_CLASS" ;;
  -h | --help) echo "$usage" ;;
  *) fail_unknown "$1" "$usage" ;;
esac
