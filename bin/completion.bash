# Bash completion for the scripts in this folder: source this file, for example from ~/.bashrc.
# A script's flags and actions are read from its own --help at the first Tab. Written for bash 3.2.
# shellcheck shell=bash

_odradek_bin=$(
  self=${BASH_SOURCE[0]}
  while [[ -L $self ]]; do link=$(readlink "$self") && [[ $link == /* ]] && self=$link || self=$(dirname "$self")/$link; done
  CDPATH='' cd -P -- "$(dirname "$self")" && pwd
)

# Turns a help text into lines of "flag NAME", "value NAME" for a flag that needs one, "action NAME", and "operands"
# if the script takes words other than these.
_odradek_read_help() {
  awk '
    function flags(text, needs_value,    count, words, i) {
      count = split(text, words, /[][ ,=]+/)
      for (i = 1; i <= count; i++)
        if (words[i] ~ /^--?[a-z][a-z0-9.-]+$/) print (needs_value ? "value " : "flag ") words[i]
    }
    /^Examples:/ { exit }
    /^Usage:/ {
      flags($0, 0)
      if ($0 !~ /\[(OPTIONS?|ACTION)\](\.\.\.)?$/) print "operands"
    }
    /^ +\[ACTION\]/ {
      for (i = 2; i <= NF; i++) if ($i != "or") { sub(/[,.]$/, "", $i); print "action " $i }
    }
    # An option is indented by at most six spaces, and two spaces part it from its description.
    /^ +-/ && !/^       / {
      sub(/^ +/, ""); sub(/  .*/, "")
      flags($0, $0 ~ /[a-z0-9][= ][^-]/)
    }'
}

_odradek_complete() {
  local script=${1##*/} current=$2 previous=$3 cache kind word flags='' actions='' operands=false
  script=${script%.sh}
  cache=_odradek_words_${script//[^a-zA-Z0-9]/_}
  # Always this installation's script, since the typed name may lead to another's.
  [[ -n ${!cache-} ]] || printf -v "$cache" %s "$("$_odradek_bin/$script.sh" --help 2>/dev/null | _odradek_read_help)"

  # An empty reply leaves it to bash, which completes the names of files.
  COMPREPLY=()
  [[ $previous != = && $current != =* ]] || return 0
  while read -r kind word; do
    case $kind in
      value) [[ $word != "$previous" ]] || return 0; flags+=" $word" ;;
      flag) flags+=" $word" ;;
      action) actions+=" $word" ;;
      operands) operands=true ;;
    esac
  done <<<"${!cache}"
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ "$actions " != *" $word "* ]] || actions=''
  done

  local choices=$flags
  if [[ $current != -* ]]; then
    ! $operands || return 0
    choices=${actions:-$flags}
  fi
  while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$choices" -- "$current")
}

for _odradek_script in "$_odradek_bin"/*.sh; do
  _odradek_script=${_odradek_script##*/}
  complete -o default -F _odradek_complete "$_odradek_script" "${_odradek_script%.sh}"
done
unset _odradek_script
