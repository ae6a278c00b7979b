# The class-data archive: the classes in classes.list, parsed and verified once, in a file that each JVM maps.
# Sourced by launcher.bash.
#
# The archive lies beside libs, so whoever can replace it could replace the jars too. A JVM refuses one that was made
# for other jars or another JDK; the checks here only tell when to make a new one.
# shellcheck shell=bash disable=SC2154

readonly ABANDONED_AFTER_MIN=5

# use_class_data: adds the archive to $jvm if it is current, and otherwise fails and has it made for later runs.
use_class_data() {
  local LC_ALL=C # The order of the jars must not depend on the locale.
  local mode=${ODRADEK_CLASS_DATA:-background} store=${libs%/*}/class-data list=$home/bin/classes.list
  local folder=$store/java-$java_version jars=("$libs"/*.jar) class_path key
  local own_choice='-Xshare|SharedArchive|ArchiveClasses|-XX:.?AOT|java\.system\.class\.loader| -cp | --?class-?path'
  [[ $mode =~ ^(background|wait|off)$ ]] || fail "ODRADEK_CLASS_DATA is '$mode', but must be background, wait or off."
  [[ $mode != off && -f $list && -f $jdk/lib/classlist ]] || return 1
  [[ ! "${jvm[*]:1} $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS" =~ $own_choice ]] || return 1
  # In a sticky folder, such as /tmp, others can add an entry although they cannot replace libs.
  [[ ! -k ${libs%/*}/ ]] || return 1
  printf -v class_path '%s:' "${jars[@]}"
  class_path=${class_path%:}
  key="$java_description $class_path"

  if ! is_current "$folder"; then
    [[ -O $libs && (-w $store || ! -e $store && -w ${libs%/*}/) ]] || return 1
    if [[ $mode == background ]]; then
      (make_in_background) </dev/null >/dev/null 2>&1
      return 1
    fi
    (make_class_data) </dev/null >/dev/null 2>&1
    is_current "$folder" || return 1
  fi
  # A JVM that cannot use the archive, as with a heap above 32 GB, would say so on standard output.
  jvm+=("-XX:SharedArchiveFile=$folder/classes.jsa" '-Xlog:cds*=off')
  ((java_version < 25)) || jvm+=('-Xlog:aot*=off')
  # The jars must come in the archive's order, which a wildcard does not promise, and would swamp a command line.
  export CLASSPATH=$class_path
}

# has_times_of FOLDER FILE...: an upgrade may bring older files as well as newer ones, so each has a stamp with its time.
has_times_of() {
  local file stamp
  for file in "${@:2}"; do
    stamp=$1/${file##*/}.time
    [[ ! $file -nt $stamp && ! $file -ot $stamp ]] || return 1
  done
}

is_current() {
  local made_for=''
  { IFS= read -r -d '' made_for <"$1/key"; } 2>/dev/null
  [[ $made_for == "$key" && -r $1/classes.jsa ]] && has_times_of "$1" "$java" "$list" "${jars[@]}"
}

# The lock only saves work. An attempt that fails or is killed keeps it, which puts off the next one.
make_in_background() {
  open_store
  mkdir "$folder.lock" || return 1
  { make_class_data nice && rmdir "$folder.lock"; } &
}

open_store() {
  umask 022
  [[ -d $store ]] || mkdir "$store"
  find "$store" -mindepth 1 -maxdepth 1 -name 'java-*.*' -mmin "+$ABANDONED_AFTER_MIN" -exec rm -rf {} +
}

# make_class_data [WRAPPER]: works in a folder of its own, which gets its final name only when it is whole and on disk.
make_class_data() {
  local draft=$folder.$$-$RANDOM file other
  open_store
  mkdir "$draft" && cd "$draft" || return 1
  for file in "$java" "$list" "${jars[@]}"; do touch -r "$file" "${file##*/}.time"; done
  printf '%s' "$key" >key
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  CLASSPATH=$class_path "$@" "$java" -Xshare:dump "${module_options[@]}" -Xmx512M -XX:+UseG1GC -XX:-UsePerfData \
    "-XX:ExtraSharedClassListFile=$list" -XX:SharedArchiveFile=draft.jsa >dump.log 2>&1 &&
    sync draft.jsa && mv draft.jsa classes.jsa || return 1

  for other in "$store"/java-*; do
    [[ ${other##*/} == *.* ]] || has_times_of "$other" "${jars[@]}" || rm -rf "$other"
  done
  is_current "$folder" || { rm -rf "$folder" && mv "$draft" "$folder"; }
  rm -rf "$draft"
}
