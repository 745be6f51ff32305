# Prints the C blocks of a Markdown page, each as a function's body unless it starts with `static`.
BEGIN { print "#include \"tutorial.h\"" }
/^```c$/ {
    getline
    closing = /^static / ? "" : "}"
    if (closing) printf "void block_%d(void) {\n", NR
    printf "#line %d \"%s\"\n", NR, FILENAME
    inside = 1
}
inside && /^```$/ { print closing; inside = 0 }
inside { print ($0 == "..." ? "" : $0) }
