#define _XOPEN_SOURCE 700
#include "support/shell.h"

#include "support/posix.h"

bool shell_make_folder(char *path) {
    return mkdtemp(path) != NULL;
}

int shell_run_scarp(const char *arguments) {
    char line[8192];
    snprintf(line, sizeof line, "'%s' >.out 2>.err %s", SCARP_PROGRAM, arguments);
    int status = system(line);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
