# Writes the tables that complete.zsh looks things up in.

function quoted(line) {
    return "'" replace(line, "'", "'\\''") "'"
}

function escaped(line) {
    return replace(replace(replace(line, "[", "\\["), "]", "\\]"), ":", "\\:")
}

function print_spec(flag, suffix, shown, help,    action) {
    if (flag == "") {
        return
    }
    if (shown == "") {
        print "        " quoted(flag "[" escaped(help) "]")
        return
    }
    action = is_file(shown) ? "_files" : choices(shown) != "" ? "(" choices(shown) ")" : " "
    print "        " quoted(flag suffix "[" escaped(help) "]:" escaped(shown) ":" action)
}

END {
    print "#compdef scarp\n# Completion for " version ", made from its help.\n"
    print "local -a scarp_commands=("
    for (c = 1; c <= commands; c++) {
        print "    " quoted(name[c] ":" summary[c])
    }
    print ")\n\n# Sets `specs` to a command's options.\n_scarp_options() {\n    case $1 in"
    for (c = 1; c <= commands; c++) {
        print "    " quoted(name[c]) ") specs=("
        for (o = 1; o <= options[c]; o++) {
            print_spec(letter[c, o], "+", value[c, o], text[c, o])
            print_spec(long[c, o], "=", value[c, o], text[c, o])
        }
        print "    ) ;;"
    }
    print "    esac\n}\n"
}
