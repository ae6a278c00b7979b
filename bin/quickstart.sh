#!/usr/bin/env bash
# Runs ZooKeeper and a cluster of brokers on localhost until Ctrl-C, building Odradek first if needed.
self=$0
while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
# shellcheck source=bin/launcher.bash
source "$(dirname "$self")/launcher.bash"

usage="Usage: ${0##*/} [OPTION]...
Runs ZooKeeper and a cluster of brokers on localhost until Ctrl-C. The data is kept for the next run.

  --brokers N            how many brokers (default: as in the last run on this data, or else 3)
  --ensemble             three ZooKeeper servers instead of one; it takes nine ports in a row
  --port PORT            the first broker's port; the others follow it (default: 9092)
  --zookeeper-port PORT  ZooKeeper's first port (default: 2181)
  --metrics-port PORT    the first broker's port for metrics and health (default: 9404, or as far from it as --port is from 9092)
  --data-dir FOLDER      where data, settings and logs go (default: $home/data/quickstart)

Examples:
  quickstart.sh
  quickstart.sh --brokers 1 --port 19092 --data-dir /tmp/trial"

broker_count='' zookeeper_count='' broker_port=9092 zookeeper_port=2181 metrics_port='' data=$home/data/quickstart

read_options() {
  while (($#)); do
    case $1 in
      -h | --help) echo "$usage" && exit 0 ;;
      --ensemble) zookeeper_count=3 && shift && continue ;;
      --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    esac
    case $1 in
      --brokers) broker_count=$2 ;;
      --port) broker_port=$2 ;;
      --zookeeper-port) zookeeper_port=$2 ;;
      --metrics-port) metrics_port=$2 ;;
      --data-dir) data=$2 ;;
      *) fail_unknown "$1" "$usage" ;;
    esac
    [[ -n $2 && $2 != --* ]] || fail "$1 needs a value. See ${0##*/} --help."
    shift 2
  done
  [[ $broker_count =~ ^([1-9][0-9]?)?$ ]] || fail "--brokers is '$broker_count', but must be a number from 1 to 99."
  is_port "$broker_port" || fail "--port is '$broker_port', but must be a number from 1 to 65535."
  is_port "$zookeeper_port" || fail "--zookeeper-port is '$zookeeper_port', but must be a number from 1 to 65535."
  [[ -z $metrics_port ]] || is_port "$metrics_port" || fail "--metrics-port is '$metrics_port', but must be a number from 1 to 65535."
  metrics_port=${metrics_port:-$((broker_port + 9404 - 9092))}
  [[ -z $JMX_PORT ]] || is_port "$JMX_PORT" || fail "JMX_PORT is '$JMX_PORT', but must be a number from 1 to 65535."
}

# A process's id and command, which tell it from a later process with the same id.
identity() {
  echo "$1 $(ps -ww -o args= -p "$1")"
}

# The lock is a symbolic link to its owner's identity, because making one is atomic and macOS has no flock.
lock_data_folder() {
  local owner
  [[ $(absolute "$data") != *[,\\$'\n']* ]] || fail "log.dirs cannot name a folder with a comma, backslash or line break. Choose another with --data-dir."
  mkdir -p -- "$data" 2>/dev/null || true
  [[ -d $data && -w $data ]] || fail "Cannot write to $data. Choose another folder with --data-dir."
  data=$(cd -P -- "$data" && pwd)
  if owner=$(readlink "$data/quickstart.lock") && [[ $(identity "${owner%% *}") != "$owner" ]]; then
    rm -f "$data/quickstart.lock"
  fi
  ln -s "$(identity $$)" "$data/quickstart.lock" 2>/dev/null ||
    fail "Another quickstart (process ${owner%% *}) is using $data. Stop it, or choose another folder with --data-dir."
}

# Data that one shape of cluster wrote would be out of reach with fewer brokers or other ZooKeeper servers.
choose_cluster_size() {
  local old_brokers='' old_zookeepers=''
  [[ ! -f $data/cluster-size ]] || read -r old_brokers old_zookeepers <"$data/cluster-size"
  broker_count=${broker_count:-${old_brokers:-3}}
  zookeeper_count=${zookeeper_count:-${old_zookeepers:-1}}
  ((broker_count >= old_brokers)) ||
    fail "$data holds the data of $old_brokers brokers. Start at least as many, or choose another --data-dir."
  [[ $zookeeper_count == "${old_zookeepers:-$zookeeper_count}" ]] ||
    fail "$data holds the data of a single ZooKeeper server. Leave out --ensemble, or choose another --data-dir."
}

# require_free_ports FIRST COUNT OPTION USER
require_free_ports() {
  local port
  for ((port = $1; port < $1 + $2; port++)); do
    is_port $port || fail "There is no port $port. Choose a lower one with $3."
    [[ -z ${port_users[port]} ]] || fail "${port_users[port]} needs port $port. Choose another with $3."
    ! is_listening $port || fail "Port $port is in use. Stop the program that has it, or choose another with $3."
    port_users[port]=$4
  done
}

build_if_needed() {
  [[ -f $home/pom.xml ]] || return 0
  local sources=("$home"/pom.xml "$home"/{kafka-*,kafka-clients/codegen,zk-ensemble}/{pom.xml,src/main})
  [[ ! -d $libs || -n $(find "${sources[@]}" -newer "$libs") ]] || return 0
  command -v mvn >/dev/null || fail "Building Odradek needs Maven, and 'mvn' is not on PATH."
  echo "Building Odradek..."
  (cd "$home" && mvn -B -q -Dmaven.test.skip=true -pl kafka-tools -am package) >"$data/build.log" 2>&1 ||
    fail "The build failed. Maven's output is in $data/build.log."
}

# addresses FIRST_PORT COUNT
addresses() {
  local list=localhost:$1 i
  for ((i = 1; i < $2; i++)); do list+=,localhost:$(($1 + i)); done
  echo "$list"
}

# write_settings TEMPLATE FILE KEY=VALUE...: the template's settings, with these in place of its own.
write_settings() {
  local line setting
  {
    echo "# Written from config/$1 each time that quickstart.sh starts."
    while IFS= read -r line || [[ -n $line ]]; do
      [[ $line =~ ^[[:space:]]*(#|$) ]] && continue
      for setting in "${@:3}"; do [[ ${line%%[=: ]*} == "${setting%%=*}" ]] && continue 2; done
      printf '%s\n' "$line"
    done <"$home/config/$1"
    printf '%s\n' "${@:3}"
  } >"$2"
}

# launch SCRIPT NAME: starts a server in the background, and has wait_until_started wait for it.
launch() {
  "$home/bin/$1.sh" -daemon "$data/$2.properties" 2>"$data/$2.error" &
  starting+=("$! $2")
}

wait_until_started() {
  local server
  for server in "${starting[@]}"; do
    wait "${server% *}" || fail "$(cat "$data/${server#* }.error")"
    cat "$data/${server#* }.error" >&2
    rm "$data/${server#* }.error"
  done
  starting=()
}

start_zookeeper() {
  local id peers=()
  for ((id = 1; zookeeper_count > 1 && id <= zookeeper_count; id++)); do
    peers+=("server.$id=127.0.0.1:$((zookeeper_port + 2 + id)):$((zookeeper_port + 5 + id))")
  done
  for ((id = 1; id <= zookeeper_count; id++)); do
    mkdir -p "$data/zookeeper-$id"
    echo $id >"$data/zookeeper-$id/myid"
    write_settings zookeeper.properties "$data/zookeeper-$id.properties" \
      "dataDir=$data/zookeeper-$id" "clientPort=$((zookeeper_port + id - 1))" "${peers[@]}"
    JMX_PORT='' launch zookeeper-server-start "zookeeper-$id"
  done
  wait_until_started
}

start_brokers() {
  local id replicas=$((broker_count < 3 ? broker_count : 3)) in_sync=$((broker_count < 3 ? 1 : 2))
  for ((id = 0; id < broker_count; id++)); do
    write_settings server.properties "$data/server-$id.properties" \
      "broker.id=$id" "listeners=PLAINTEXT://localhost:$((broker_port + id))" "log.dirs=$data/kafka-$id" \
      "zookeeper.connect=$(addresses "$zookeeper_port" "$zookeeper_count")" \
      "default.replication.factor=$replicas" "offsets.topic.replication.factor=$replicas" \
      "transaction.state.log.replication.factor=$replicas" "transaction.state.log.min.isr=$in_sync" \
      "min.insync.replicas=$in_sync" "metrics.http.listener=localhost:$((metrics_port + id))"
    JMX_PORT=${JMX_PORT:+$((JMX_PORT + id))} launch kafka-server-start "server-$id"
  done
  wait_until_started
}

# Brokers create these topics for the first consumer group and the first transaction, but only while enough of them run.
# Without them, neither would work after killing one. Asking by name has brokers create them now, with their settings.
create_internal_topics() {
  [[ ! -f $data/cluster-size ]] || return 0
  local topic askers=()
  for topic in __consumer_offsets __transaction_state; do
    "$home/bin/kafka-console-consumer.sh" --bootstrap-server "localhost:$broker_port" --topic "$topic" \
      --partition 0 --max-messages 0 --timeout-ms 5000 --consumer-property allow.auto.create.topics=true \
      >/dev/null 2>&1 &
    askers+=($!)
  done
  wait "${askers[@]}" || true # With auto.create.topics.enable=false they are left to their first users.
}

# Servers are found by their settings files, which also finds a broker that was restarted by hand.
# shellcheck disable=SC2046
stop_cluster() {
  stop_processes $(servers "$BROKER_CLASS" "$BROKER_CLASS $data/server-")
  stop_processes $(servers "$ZOOKEEPER_CLASS" "$ZOOKEEPER_CLASS $data/zookeeper-")
}

# Stops the servers if this script is killed too abruptly to do so itself.
start_watchdog() {
  (
    trap '' INT HUP
    while is_running $$; do sleep 1; done
    [[ $(readlink "$data/quickstart.lock") != "$$ "* ]] || stop_cluster
  ) </dev/null >/dev/null 2>&1 &
  watchdog=$!
  disown
}

finish() {
  trap '' INT TERM HUP PIPE
  set +e
  if [[ -n $watchdog ]]; then
    # shellcheck disable=SC2046 # A start that is still under way would add a server after the search for them.
    kill $(jobs -p) 2>/dev/null
    wait
    stop_cluster
    kill "$watchdog" 2>/dev/null # A signal to the whole process group has ended it already.
  fi
  rm -f "$data/quickstart.lock" "$data"/*.error
  [[ -z $announced ]] || echo "Stopped. The data is in $data."
}

announce() {
  local bin=$home/bin brokers victim=$((broker_count > 1 ? 1 : 0))
  [[ $(pwd -P) != "$home" ]] || bin=bin
  bin=$(printf %q "$bin") brokers=$(addresses "$broker_port" "$broker_count") announced=true
  cat <<END
Odradek is ready.
  Brokers    $brokers
  ZooKeeper  $(addresses "$zookeeper_port" "$zookeeper_count")
  Metrics    http://localhost:$metrics_port/metrics, and the next port for each further broker
  Data       $data
  Logs       $LOG_DIR

In another terminal, send a file through it and read it back:
  $bin/kafka-topics.sh --bootstrap-server $brokers --create --topic demo
  $bin/kafka-console-producer.sh --bootstrap-server $brokers --topic demo < ${bin%bin}README.md
  $bin/kafka-console-consumer.sh --bootstrap-server $brokers --topic demo --from-beginning

Kill broker $victim, see what became of the topic, and start the broker again, which needs no wait:
  kill -9 $(servers "$BROKER_CLASS" "$BROKER_CLASS $data/server-$victim.properties")
  $bin/kafka-topics.sh --bootstrap-server $brokers --describe --topic demo
  LOG_DIR=$(printf %q "$LOG_DIR") $bin/kafka-server-start.sh -daemon $(printf %q "$data/server-$victim.properties")

Ctrl-C stops the cluster and keeps its data.
END
}

port_users=() starting=() watchdog='' announced=''
read_options "$@"
find_java
lock_data_folder
trap finish EXIT
trap 'echo; echo "Stopping..."; exit 0' INT TERM
trap 'exit 0' HUP

choose_cluster_size
require_free_ports "$zookeeper_port" $((zookeeper_count == 1 ? 1 : 9)) --zookeeper-port ZooKeeper
require_free_ports "$broker_port" "$broker_count" --port 'A broker'
require_free_ports "$metrics_port" "$broker_count" --metrics-port Monitoring
build_if_needed

LOG_DIR=$(absolute "${LOG_DIR:-$data/logs}")
export LOG_DIR
start_watchdog
start_zookeeper
start_brokers
create_internal_topics
echo "$broker_count $zookeeper_count" >"$data/cluster-size"
announce
while true; do
  sleep 1 &
  wait $! || true
done
