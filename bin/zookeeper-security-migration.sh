#!/usr/bin/env bash
# Locks a cluster's znodes, or opens them.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_tool dev.odradek.tools.ZooKeeperSecurityMigrationCommand "$@"
