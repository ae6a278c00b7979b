#!/usr/bin/env bash
# Measures a producer's throughput and latency.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

run_load_tool dev.odradek.tools.ProducerPerfCommand "$@"
