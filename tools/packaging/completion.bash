# Bash completion for the ts- tools. Each lists its own options, so this never goes stale.

_tsb_words() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_tsb_tools() {
    local current=$2 previous=$3 command=("$1") option argument options=
    if [[ ${1##*/} == ts-gen ]]; then
        if ((COMP_CWORD == 1)); then
            _tsb_words "--help $("$1" --help | sed -n '/^Kinds/,/^$/s/^  \([^ ]*\).*/\1/p')" "$current"
            return
        fi
        command+=("${COMP_WORDS[1]}")
    fi
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    while IFS=$'\t' read -r option argument; do
        options+=" $option"
        if [[ $option == "$previous" && $argument == *'|'* ]]; then
            # Capitals stand for values, as in N|all.
            _tsb_words "$(tr '|' '\n' <<<"$argument" | grep '^[a-z]')" "$current"
            return
        fi
    done < <("${command[@]}" --shell-completions 2>/dev/null)
    if [[ $current == -* ]]; then
        _tsb_words "$options" "$current"
    fi
}

complete -o default -F _tsb_tools @TOOLS@
