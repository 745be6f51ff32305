local -a specs next
local entry name chosen=view

for entry in $scarp_commands; do
    name=${entry%%:*}
    if [[ " ${words[2,CURRENT-1]} " == " $name "* ]]; then
        chosen=$name
    elif ((CURRENT == 2)); then
        [[ $name == *' '* ]] && next+=(${name%% *}) || next+=($entry)
    elif [[ $CURRENT == 3 && $name == "$words[2] "* ]]; then
        next+=(${entry#* })
    fi
done

(($#next)) && _describe command next
(($#next && CURRENT == 3)) && return

_scarp_options $chosen
_arguments -S $specs '--help[Show the help]' '*:file:_files'
