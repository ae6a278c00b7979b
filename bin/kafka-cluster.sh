#!/usr/bin/env bash
# Prints a cluster's id, or its health on one screen.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_tool dev.odradek.tools.ClusterCommand "$@"
