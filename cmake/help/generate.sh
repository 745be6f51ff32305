#!/bin/sh
# Usage: generate.sh PROGRAM FOLDER
# Writes the manual page and the shell completions from the program's own help, so that they cannot
# disagree with it.
set -eu
here=$(dirname "$0")
program=$1
folder=$2
mkdir -p "$folder"

overview=$("$program" --help)
echo "$overview" >"$folder/help.txt"
echo "$overview" | sed -n '/^Commands:/,/^$/{s/^  //;/  /s/  .*//p;}' | while read -r command; do
    # shellcheck disable=SC2086 # a command may be two words
    "$program" $command --help
done >>"$folder/help.txt"

convert() {
    awk -v version="$("$program" --version)" -f "$here/read.awk" -f "$here/$1" "$folder/help.txt"
}

convert man.awk >"$folder/scarp.1"
{ convert bash.awk && cat "$here/complete.bash"; } >"$folder/scarp.bash"
{ convert zsh.awk && cat "$here/complete.zsh"; } >"$folder/_scarp"
