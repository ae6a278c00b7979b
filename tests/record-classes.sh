#!/usr/bin/env bash
# Rewrites bin/classes.list with what ZooKeeper, brokers and the common tools load. Run it on Java 17, after a build.
# Usage: tests/record-classes.sh [PORT], where PORT is the first of 30 free ones (default: 29092).
set -euo pipefail
cd "$(dirname "$0")/.."

port=${1:-29092}
work=$(mktemp -d)
export ODRADEK_CLASS_DATA=off KAFKA_OPTS="-XX:DumpLoadedClassList=$work/%p.classes"

bin/quickstart.sh --port "$port" --zookeeper-port $((port + 10)) --metrics-port $((port + 20)) \
  --data-dir "$work/data" >"$work/output" &
quickstart=$!
trap 'kill $quickstart; wait; rm -rf "$work"' EXIT
until grep -q 'is ready' "$work/output"; do kill -0 $quickstart && sleep 0.2; done

tool() {
  "bin/kafka-$1.sh" "${@:2}" --bootstrap-server "localhost:$port" >/dev/null
}

tool topics --help
tool topics --create --topic lines --partitions 3
tool topics --list
tool topics --describe --json
tool console-producer --topic lines <README.md
tool console-consumer --topic lines --group readers --from-beginning --max-messages 10
tool consumer-groups --describe --group readers
tool configs --alter --topic lines --add-config retention.ms=60000
tool configs --describe --topic lines
tool get-offsets --topic lines
tool topics --delete --topic lines
bin/zookeeper-shell.sh "localhost:$((port + 10))" ls / >/dev/null

# A clean stop and a second start load classes of their own.
bin/kafka-server-stop.sh --node-id=2
LOG_DIR=$work/data/logs bin/kafka-server-start.sh -daemon "$work/data/server-2.properties"

{
  echo "# What class-data.bash puts in the archive. Written by tests/record-classes.sh."
  grep -hv '^#' "$work"/*.classes | LC_ALL=C sort -u
} >bin/classes.list
