# Writes the manual page. A group of options that several commands share is listed once.

function roff(line) {
    return "\\&" replace(replace(replace(line, "\\", "\\e"), "-", "\\-"), "\n", "\n\\&")
}

function option_entry(c, o,    entry) {
    entry = ".TP\n"
    if (letter[c, o] != "") {
        entry = entry "\\fB" roff(letter[c, o]) "\\fR, "
    }
    entry = entry "\\fB" roff(long[c, o]) "\\fR"
    if (value[c, o] != "") {
        entry = entry " \\fI" roff(value[c, o]) "\\fR"
    }
    return entry "\n" roff(text[c, o]) "\n"
}

# Fills groups[c], title[c, g] and entries[c, g], and counts in uses[] the commands that have each.
function gather_groups(c,    o, g) {
    for (o = 1; o <= options[c]; o++) {
        if (group[c, o] != group[c, o - 1]) {
            title[c, ++groups[c]] = group[c, o]
        }
        entries[c, groups[c]] = entries[c, groups[c]] option_entry(c, o)
    }
    for (g = 1; g <= groups[c]; g++) {
        uses[title[c, g], entries[c, g]]++
    }
}

function print_command(c,    g, shared_titles) {
    print ".SS \"" roff(usage[c]) "\"\n" roff(summary[c] "." substr(about[c], length(summary[c]) + 1))
    for (g = 1; g <= groups[c]; g++) {
        if (uses[title[c, g], entries[c, g]] == 1) {
            printf "%s", entries[c, g]
            continue
        }
        shared_titles = join(shared_titles, ", ", "\\fB" roff(title[c, g]) "\\fR")
        if (!seen[title[c, g], entries[c, g]]++) {
            shared = shared ".SS \"" roff(title[c, g]) "\"\n" entries[c, g]
        }
    }
    if (shared_titles != "") {
        print ".PP\nShared options: " shared_titles "."
    }
    print ".PP\n.EX\n" roff(example[c]) "\n.EE"
}

END {
    print ".TH SCARP 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\nscarp \\- draw terrain of any size, and walk on it"
    print ".SH SYNOPSIS\n" roff(usage[0]) "\n.br\nscarp [COMMAND] \\-\\-help\n.br\nscarp \\-\\-version"
    print ".SH DESCRIPTION\n" roff(about[0])
    print ".SH COMMANDS"
    for (c = 1; c <= commands; c++) {
        gather_groups(c)
    }
    for (c = 1; c <= commands; c++) {
        print_command(c)
    }
    if (shared != "") {
        printf ".SH SHARED OPTIONS\n%s", shared
    }
    print ".SH EXIT STATUS\n0 on success, 1 for bad input or a failure, and 2 for wrong usage."
    print "Results go to standard output; progress, warnings and errors go to standard error."
}
