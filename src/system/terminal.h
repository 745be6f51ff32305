// The terminal that started the program, and requests to stop.
#pragma once

#include <stdbool.h>

/// Call it first in `main`. It occupies any closed standard stream, whose descriptor the next file
/// would get, and makes a write past the file-size limit fail instead of ending the process. On
/// Windows it joins the parent's console, and makes the streams binary and UTF-8.
void terminal_prepare(void);

/// Whether standard error is a terminal.
bool terminal_shows_errors(void);

/// Whether nothing at all receives standard error, as after a double click on Windows.
bool terminal_loses_errors(void);

/// From now on Ctrl-C, SIGTERM and SIGHUP only set `interrupt_requested`, and a write to a
/// broken pipe fails instead of ending the process. For programs; the library never calls it.
void interrupt_catch(void);

bool interrupt_requested(void);
