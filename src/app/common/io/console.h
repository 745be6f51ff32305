// Notes and a progress bar on standard error.
#pragma once

#include "base/reporter.h"

#include <SDL_atomic.h>
#include <scarp/dataset.h>

/// Starts as zeros.
typedef struct console {
    SDL_SpinLock lock;
    char task[64];
    double started_ms, drawn_ms;
    bool shown; ///< The task has been on screen.
    bool bar_open;
} console;

/// A terminal gets a bar, and a log gets one line a task; quick tasks show nothing. Progress
/// returns false once `interrupt_requested`.
scarp_reporter console_reporter(console *terminal);

/// Writes "scarp: MESSAGE" to standard error, with flags for the library's fields. A file's name or
/// content may be in it, so control characters are shown as question marks.
void console_print(const char *message);

/// Takes an unfinished bar away.
void console_finish(console *terminal);
