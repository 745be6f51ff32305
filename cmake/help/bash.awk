# Writes the table that complete.bash looks things up in.

function print_row(flag, shown) {
    if (flag != "") {
        print flag, shown == "" ? "none" : is_file(shown) ? "file" : "words " choices(shown)
    }
}

END {
    print "# Completion for " version ", made from its help.\n"
    printf "_scarp_commands=("
    for (c = 1; c <= commands; c++) {
        printf " '%s'", name[c]
    }
    print " )\n\n# Lists a command's options, each with what follows it."
    print "_scarp_options() {\n    case $1 in"
    for (c = 1; c <= commands; c++) {
        print "    '" name[c] "') echo '--help none"
        for (o = 1; o <= options[c]; o++) {
            print_row(letter[c, o], value[c, o])
            print_row(long[c, o], value[c, o])
        }
        print "' ;;"
    }
    print "    esac\n}\n"
}
