# Shared by the scripts in this folder, which source it: finds the installation and a JVM, and starts and stops
# Java programs. Written for bash 3.2, which macOS ships.
#
#   JAVA_HOME                    the Java to run (default: the one on PATH)
#   KAFKA_HEAP_OPTS              replaces the heap size
#   KAFKA_JVM_PERFORMANCE_OPTS   replaces the choice of collector and compiler
#   KAFKA_OPTS                   more JVM options
#   KAFKA_LOG4J_OPTS             logging options, such as -Dlog4j2.configurationFile=FILE
#   ODRADEK_CLASS_DATA           when a missing class-data archive is made: background (default), wait or off
#   LOG_DIR                      servers: where their own logs go (default: logs/ in the installation)
#   JMX_PORT                     servers: opens JMX on this port, on localhost and without a password
#   KAFKA_JMX_OPTS               servers: replaces those JMX options
# shellcheck shell=bash

set -eo pipefail
unset CDPATH

home=$(cd -P "${BASH_SOURCE[0]%/*}/.." && pwd)
libs=$home/libs
[[ -f $home/pom.xml ]] && libs=$home/kafka-tools/target/libs
# shellcheck source=bin/class-data.bash
source "$home/bin/class-data.bash"

# shellcheck disable=SC2034 # The scripts that source this file use them.
readonly BROKER_CLASS=dev.odradek.server.BrokerMain ZOOKEEPER_CLASS=dev.odradek.zookeeper.ZooKeeperServerCommand
readonly START_TIMEOUT_S=120 STOP_TIMEOUT_S=120

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# fail_unknown WORD HELP: suggests a flag in HELP that begins with WORD, or with its first letter and is about as long.
fail_unknown() {
  local typed=${1%%=*} flag name advice="See ${0##*/} --help."
  typed=${typed#-} && typed=${typed#-}
  while read -r flag; do
    name=${flag#-} && name=${name#-}
    if [[ $1 == -*[a-z]* && $name == "${typed:0:1}"* ]]; then
      if [[ $name == "$typed"* ]] || (((${#name} - ${#typed}) ** 2 <= 1)); then advice="Did you mean $flag?"; fi
    fi
  done < <(grep -Eo -- '[[ ]--?[a-z][a-z-]+' <<<"$2 --help" | cut -c2-)
  fail "Cannot use the argument '$1'. $advice"
}

# Prints a path, which need not exist, as an absolute one.
absolute() {
  case $1 in
    /*) printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/$1" ;;
  esac
}

# Sets $java, its folder $jdk, $java_description and $java_version. Every tool waits for this, so it avoids forks.
find_java() {
  local pattern='(JAVA_VERSION=|version )"(1\.)?([0-9]+)'
  if [[ -n $JAVA_HOME ]]; then
    jdk=$JAVA_HOME
    [[ $jdk == /* ]] || jdk=$PWD/$jdk
    java=$jdk/bin/java
    [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at Java 17 or later, or unset it."
  else
    java=$(command -v java) || fail "Java was not found. Install Java 17 or later, and put it on PATH or set JAVA_HOME."
    jdk=$(readlink -f "$java" 2>/dev/null) || true
    jdk=${jdk%/bin/java}
  fi
  # Reading the JDK's release file saves starting a JVM, but a version manager's shim has none beside it.
  if [[ -r $jdk/release ]]; then
    read -r -d '' java_description <"$jdk/release" || true
  else
    java_description=$("$java" -version 2>&1) || true
  fi
  [[ $java_description =~ $pattern ]] || fail "$java does not run. Install Java 17 or later, or set JAVA_HOME."
  java_version=${BASH_REMATCH[3]}
  ((java_version >= 17)) || fail "Odradek needs Java 17 or later, but $java is Java $java_version. Set JAVA_HOME."
}

# java_command HEAP PERFORMANCE [OPTION...]: sets $jvm to a command line that lacks only the class and its arguments.
java_command() {
  [[ -d $libs ]] || fail "Odradek is not built yet. Run 'mvn -DskipTests package' in $home."
  find_java
  # A JVM takes its modules from the class-data archive only if that was made with the same options for them.
  module_options=()
  ((java_version < 22)) || module_options=(--enable-native-access=ALL-UNNAMED)
  jvm=("$java" "${module_options[@]}" -Dio.netty.leakDetection.level=disabled)
  ((java_version < 23)) || jvm+=(--sun-misc-unsafe-memory-access=allow)
  # The variables hold lists of options: split them into words, but expand no wildcard in them.
  set -f
  # shellcheck disable=SC2206
  jvm+=(${KAFKA_HEAP_OPTS:-$1} ${KAFKA_JVM_PERFORMANCE_OPTS:-$2} "${@:3}" $KAFKA_LOG4J_OPTS $KAFKA_OPTS)
  set +f
  use_class_data || jvm+=(-cp "$libs/*")
}

# run_tool CLASS [ARGUMENT...]
run_tool() {
  # Log4j's simple provider, set up in log4j2.simplelog.properties, starts far sooner than its core.
  local logging=(-Dlog4j.provider=org.apache.logging.log4j.simple.internal.SimpleProvider)
  [[ -z $KAFKA_LOG4J_OPTS ]] || logging=()
  java_command -Xmx512M "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData" "${logging[@]}"
  exec "${jvm[@]}" "$@"
}

# run_load_tool CLASS [ARGUMENT...]: a measurement or a mirror needs the optimizing compiler, which other tools go without.
run_load_tool() {
  KAFKA_JVM_PERFORMANCE_OPTS=${KAFKA_JVM_PERFORMANCE_OPTS:--XX:+UseSerialGC} run_tool "$@"
}

# read_server_arguments HELP [-daemon] FILE [ARGUMENT...]: sets $daemon, $config_file and $arguments.
read_server_arguments() {
  local help=$1 argument
  daemon=false config_file='' arguments=()
  for argument in "${@:2}"; do
    case $argument in
      -h | -help | --help) printf '%s\n' "$help" && exit 0 ;;
      -daemon | --daemon) daemon=true ;;
      --override | --override=*) arguments+=("$argument") ;;
      -*) fail_unknown "$argument" "$help" ;;
      *) if [[ -z $config_file ]]; then config_file=$argument; else arguments+=("$argument"); fi ;;
    esac
  done
  [[ -n $config_file ]] || fail "${help%%$'\n'*}"
  [[ -f $config_file && -r $config_file ]] || fail "Cannot read the file $config_file. See $home/config for examples."
  set_config_file "$config_file"
}

set_config_file() {
  config_file=$(cd -P "$(dirname -- "$1")" && pwd)/${1##*/}
}

# The shipped files name data folders relative to the installation, wherever the server is started from.
enter_folder_for_config() {
  case $config_file in "$home"/config/* | "$home"/zk-ensemble/*) cd "$home" ;; esac
}

# run_server CLASS LOG_NAME READY_PATTERN HEAP PERFORMANCE [OPTION...], after read_server_arguments.
run_server() {
  local class=$1 log_name=$2 ready_pattern=$3 log_dir options numbered='(-[0-9]+)(\.[a-z]+|/zoo\.cfg)$'
  log_dir=$(absolute "${LOG_DIR:-$home/logs}")
  # server-1.properties logs to server-1.log, so that several servers can share a folder.
  [[ $config_file =~ $numbered ]] && log_name+=${BASH_REMATCH[1]}
  mkdir -p "$log_dir" 2>/dev/null || true
  [[ -d $log_dir && -w $log_dir ]] || fail "Cannot write logs to $log_dir. Set LOG_DIR to a folder that you can write to."

  options=("${@:6}" -XX:+ExitOnOutOfMemoryError "-Dodradek.home=$home" "-Dkafka.logs.dir=$log_dir"
    "-Dodradek.log.name=$log_name" "-Dlog4j2.configurationFile=$home/config/log4j2.properties")
  $daemon && options+=(-Dodradek.console.level=off)
  if [[ "$KAFKA_LOG4J_OPTS $KAFKA_OPTS" == *-Dlog4j.configuration=* && "$KAFKA_LOG4J_OPTS $KAFKA_OPTS" != *-Dlog4j2.configurationFile=* ]]; then
    echo "Warning: -Dlog4j.configuration names a Log4j 1 file, which is not read. The log is $log_dir/$log_name.log," \
      "as $home/config/log4j2.properties says." >&2
  fi
  [[ -z $JMX_PORT ]] || add_jmx_options
  java_command "$4" "$5" "${options[@]}"
  jvm+=("$class" "$config_file" "${arguments[@]}")

  enter_folder_for_config
  $daemon || exec "${jvm[@]}"
  detach "$log_dir/$log_name" "$ready_pattern"
}

add_jmx_options() {
  local jmx=-Dcom.sun.management.jmxremote chosen
  is_port "$JMX_PORT" || fail "JMX_PORT is '$JMX_PORT', but must be a port number from 1 to 65535."
  ! is_listening "$JMX_PORT" || fail "JMX_PORT $JMX_PORT is in use. Give each server its own."
  chosen="$jmx.host=127.0.0.1 -Djava.rmi.server.hostname=127.0.0.1 $jmx.authenticate=false $jmx.ssl=false"
  read -r -d '' -a chosen <<<"${KAFKA_JMX_OPTS:-$chosen}" || true
  options+=("$jmx.port=$JMX_PORT" "$jmx.rmi.port=$JMX_PORT" "${chosen[@]}")
}

is_port() {
  [[ $1 =~ ^[1-9][0-9]{0,4}$ ]] && (($1 <= 65535))
}

is_listening() {
  (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

# detach LOG_PREFIX READY_PATTERN: runs $jvm in the background, and returns once it has started or failed.
detach() {
  local log=$1.log output=$1.out pid old_log_bytes old_output_bytes deadline=$((SECONDS + START_TIMEOUT_S))
  touch "$log" "$output"
  old_log_bytes=$(wc -c <"$log") old_output_bytes=$(wc -c <"$output")
  set -m # A process group of its own keeps the terminal's Ctrl-C away from it.
  nohup "${jvm[@]}" </dev/null >>"$output" 2>&1 &
  pid=$!
  set +m
  disown
  until grep -Eq "$2" < <(tail -c "+$((old_log_bytes + 1))" "$log"); do
    if ! is_running "$pid"; then
      tail -c "+$((old_output_bytes + 1))" "$output" | grep . >&2 || fail "The server ended as it started. See $log."
      exit 1
    fi
    if ((SECONDS > deadline)); then
      echo "Process $pid is still starting after $START_TIMEOUT_S s. Follow it in $log." >&2
      return
    fi
    sleep 0.1
  done
}

# A process that has ended but that its parent has not collected (Z), as in many containers, does not count. Linux shows
# Z once the first thread has ended, though, and ports and file locks are held while it has others (l).
is_running() {
  [[ $(ps -o stat= -p "$1") =~ ^\ *([^Z\ ]|Z.*l) ]]
}

# servers CLASS [TEXT]: prints the ids of this installation's processes that run CLASS and have TEXT in their command.
servers() {
  local pid command
  ps -A -ww -o pid= -o args= | while read -r pid command; do
    if [[ $command == *" -Dodradek.home=$home -Dkafka.logs.dir="*" $1 "* && "$command " == *"$2"* ]]; then
      echo "$pid"
    fi
  done
}

# stop_processes [PID...]: asks them all to stop, and waits until they have.
stop_processes() {
  local pid deadline=$((SECONDS + STOP_TIMEOUT_S))
  for pid; do
    kill -s "${SIGNAL:-TERM}" "$pid" 2>/dev/null || ! is_running "$pid" || fail "Not allowed to stop process $pid."
  done
  for pid; do
    while is_running "$pid"; do
      ((SECONDS <= deadline)) || fail "Process $pid has not stopped after $STOP_TIMEOUT_S s. 'kill -9 $pid' ends it."
      sleep 0.1
    done
  done
}

# stop_servers DESCRIPTION CLASS [TEXT]
stop_servers() {
  local pids
  pids=$(servers "$2" "$3")
  [[ -n $pids ]] || fail "No $1 to stop: none is running from $home."
  # shellcheck disable=SC2086
  stop_processes $pids
}
