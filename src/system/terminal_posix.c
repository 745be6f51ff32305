#define _XOPEN_SOURCE 700
#include "system/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// A signal handler has no other way to speak than through a global.
static atomic_bool interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    atomic_store(&interrupted, true);
}

void terminal_prepare(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            // Opened the wrong way round, so that using the stream still fails.
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    signal(SIGXFSZ, SIG_IGN);
}

bool terminal_shows_errors(void) {
    return isatty(STDERR_FILENO);
}

bool terminal_loses_errors(void) {
    return false;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = note_interrupt;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // Under nohup the hang-up is ignored, and must stay so.
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

bool interrupt_requested(void) {
    return atomic_load(&interrupted);
}
