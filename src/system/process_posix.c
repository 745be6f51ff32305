#define _POSIX_C_SOURCE 200809L
#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

const char *const STANDARD_OUTPUT_PATH = "/dev/fd/1";

static int spawn(process *child, const char *const *words, int input, int output) {
    posix_spawn_file_actions_t actions;
    pid_t id = 0;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        bool started =
            !(failure = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO)) &&
            !(failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)) &&
            !(failure = posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, environ));
        child->id = started ? id : 0;
        posix_spawn_file_actions_destroy(&actions);
    }
    return failure;
}

int process_start(process *child, const char *const *words, FILE *output) {
    *child = (process){0};
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC); // Or else the child would wait for itself.
    child->input = fdopen(ends[1], "wb");
    int failure = child->input ? spawn(child, words, ends[0], fileno(output)) : errno;
    if (!child->input) {
        close(ends[1]);
    }
    close(ends[0]);
    return failure;
}

void process_kill(const process *child) {
    if (child->id) {
        kill((pid_t)child->id, SIGKILL);
    }
}

bool process_finish(process *child) {
    bool flushed = !child->input || fclose(child->input) == 0;
    int status = child->id ? -1 : 0;
    while (child->id && waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR) {
    }
    *child = (process){0};
    return flushed && status == 0;
}
