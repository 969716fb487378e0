# shellcheck shell=bash
# The words come from --help, so they are always those of the installed release.
_nowline() {
  local word=${COMP_WORDS[COMP_CWORD]} words
  if [[ $word == -* ]]; then
    words=$({ "$1" --help && "$1" "${COMP_WORDS[1]}" --help; } 2>/dev/null | grep -oE -- '--[a-z-]+')
  elif ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z][a-z_-]*\)  .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word" | sort -u)
}
complete -o default -F _nowline nowline
