# shellcheck shell=bash disable=SC2154

_scarp_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}

_scarp() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local typed=" ${COMP_WORDS[*]:1:COMP_CWORD-1} " command=view next=() flags=()
    local name flag kind choices
    COMPREPLY=()

    # Bash cuts --option=value into three words.
    [[ $word != = ]] || word=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}

    for name in "${_scarp_commands[@]}"; do
        [[ $typed != " $name "* ]] || command=$name
        ((COMP_CWORD != 1)) || next+=("${name%% *}")
        [[ $COMP_CWORD != 2 || $name != "$before "* ]] || next+=("${name#* }")
    done
    if ((COMP_CWORD == 2 && ${#next[@]})); then
        _scarp_offer -W "${next[*]}"
        return
    fi

    while read -r flag kind choices; do
        flags+=("$flag")
        if [[ $flag == "$before" && $kind == words ]]; then
            _scarp_offer -W "$choices"
            return
        fi
    done < <(_scarp_options "$command")

    if [[ $word == -* ]]; then
        ((COMP_CWORD != 1)) || flags+=(--version)
        _scarp_offer -W "${flags[*]}"
    else
        _scarp_offer -W "${next[*]}"
        _scarp_offer -f
    fi
}

complete -o filenames -F _scarp scarp
