#!/usr/bin/env bash
# Prints the versions of each API that the brokers serve.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_tool dev.odradek.tools.BrokerApiVersionsCommand "$@"
