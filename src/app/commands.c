#include "app/commands.h"

#include <scarp/base.h>
#include <stdio.h>
#include <string.h>

int commands_run(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("scarp %s\n", scarp_version());
        return 0;
    }
    fputs("usage: scarp --version\n", stderr);
    return 2;
}
