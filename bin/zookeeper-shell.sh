#!/usr/bin/env bash
# Runs one ZooKeeper command, or those on standard input.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

[[ $1 != -* || $1 == -h || $1 == --help || $1 == *-zk-tls-config-file ]] || fail_unknown "$1" ''
run_tool dev.odradek.zookeeper.ZooKeeperShellCommand "$@"
