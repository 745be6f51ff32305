// The terminal that started the program, and requests to stop.
#pragma once

#include <stdbool.h>

/// Whether standard error is a terminal.
bool terminal_shows_errors(void);

/// From now on Ctrl-C, SIGTERM and SIGHUP only set `interrupt_requested`, and a write past the
/// file-size limit fails instead of ending the process. For programs; the library never calls it.
void interrupt_catch(void);

bool interrupt_requested(void);
