#!/usr/bin/env bash
# Adds, lists and removes ACLs.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_tool dev.odradek.tools.AclsCommand "$@"
