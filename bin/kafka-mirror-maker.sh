#!/usr/bin/env bash
# Copies topics to another cluster.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_load_tool dev.odradek.tools.MirrorMakerCommand "$@"
