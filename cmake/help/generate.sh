#!/bin/sh
# Usage: generate.sh PROGRAM FOLDER
# Writes the manual pages and the shell completions from the program's own help, so that they cannot
# disagree with it.
set -eu
here=$(dirname "$0")
program=$1
folder=$2
mkdir -p "$folder/man1"

# Usage: manual NAME SUMMARY HELP_OPTION
manual() {
    printf '[NAME]\n%s \\- %s\n' "$1" "$2" | cat - "$here/manual.h2m" >"$folder/include.h2m"
    help2man --no-info --include "$folder/include.h2m" --help-option "$3" \
        --output "$folder/man1/$1.1" "$program"
}

"$program" --help >"$folder/help.txt"
manual scarp 'draw terrain of any size, and walk on it' --help
sed -n '/^Commands:/,/^$/s/^  \(.*[^ ]\)   */\1:/p' "$folder/help.txt" >"$folder/commands.txt"
while IFS=: read -r command summary; do
    # shellcheck disable=SC2086 # a command may be two words
    "$program" $command --help >>"$folder/help.txt"
    manual "scarp-$(echo "$command" | tr ' ' -)" "$summary" "$command --help"
done <"$folder/commands.txt"

convert() {
    awk -v version="$("$program" --version)" -f "$here/read.awk" -f "$here/$1" "$folder/help.txt"
}

{ convert bash.awk && cat "$here/complete.bash"; } >"$folder/scarp.bash"
{ convert zsh.awk && cat "$here/complete.zsh"; } >"$folder/_scarp"
