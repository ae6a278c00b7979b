#!/usr/bin/env bash
# Builds Odradek, and measures it beside Apache Kafka 3.9.2 and 4.4.0. --help lists the options.
set -euo pipefail
unset CDPATH
tests=$(cd "$(dirname "$0")" && pwd)

maven() { mvn -B -q -f "$tests/../pom.xml" -am "$@" >&2; }
maven -pl kafka-tools -Dmaven.test.skip=true package
maven -pl tests test-compile org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath \
  -Dmdep.outputFile=target/test.classpath

exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx512M -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
  -Dbasedir="$tests" -Djava.io.tmpdir="${TMPDIR:-/tmp}" \
  -cp "$tests/target/test-classes:$(<"$tests/target/test.classpath")" dev.odradek.tests.benchmark.Benchmark "$@"
