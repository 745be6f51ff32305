# Reads the program's help texts into arrays, for the other scripts here to write out.
# Command 0 is the overview, and 1 to `commands` are the commands:
#   name[c], summary[c], options[c]
# Option o of command c, from 1 to options[c]:
#   letter[c, o], long[c, o], value[c, o], text[c, o]

function trim(line) {
    sub(/^ +/, "", line)
    return line
}

function join(first, separator, second) {
    return first == "" ? second : first separator second
}

# Unlike gsub, it treats a backslash the same way in every awk.
function replace(line, old, new,    done, at) {
    while ((at = index(line, old)) > 0) {
        done = done substr(line, 1, at - 1) new
        line = substr(line, at + length(old))
    }
    return done line
}

function read_option(line,    o, gap, word, count, i) {
    o = ++options[commands]
    if ((gap = index(line, "  ")) > 0) {
        text[commands, o] = trim(substr(line, gap))
        line = substr(line, 1, gap - 1)
    }
    count = split(line, word, /,? /)
    for (i = 1; i <= count; i++) {
        if (word[i] ~ /^--/) {
            long[commands, o] = word[i]
        } else if (word[i] ~ /^-[A-Za-z]$/) {
            letter[commands, o] = word[i]
        } else {
            value[commands, o] = join(value[commands, o], " ", word[i])
        }
    }
}

# The words that a value may be, with spaces between them, or nothing.
function choices(shown) {
    if (shown !~ /^[a-z0-9-]+(\|[a-z0-9-]+)+$/) {
        return ""
    }
    gsub(/\|/, " ", shown)
    return shown
}

function is_file(shown) {
    return shown ~ /FILE|FOLDER|DIR|OUT|PATH|[A-Z]\.[a-z]/
}

BEGIN { commands = -1 }

/^Usage: / {
    commands++
    heading = ""
    next
}

/^$/ { next }

/^[A-Z][A-Za-z ,-]*:$/ {
    heading = substr($0, 1, length($0) - 1)
    next
}

heading == "Commands" && /^  / {
    split(trim($0), part, /  +/)
    name[++listed] = part[1]
    summary[listed] = part[2]
}

heading != "" && heading != "Example" && commands > 0 {
    if ($0 ~ /^  -/) {
        read_option(trim($0))
    } else {
        text[commands, options[commands]] = join(text[commands, options[commands]], " ", trim($0))
    }
}

END {
    if (commands < 1 || commands != listed) {
        print "the help lists " listed + 0 " commands, but describes " commands > "/dev/stderr"
        exit 1
    }
}
