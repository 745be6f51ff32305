// Builds a command for the user to paste into a shell.
#pragma once

#include "base/status.h"

typedef enum shell_kind {
    SHELL_POSIX,
    /// PowerShell. The Command Prompt reads the same words, unless they hold $, `, a quote or a
    /// %VARIABLE%.
    SHELL_WINDOWS,
} shell_kind;

typedef struct shell_line {
    shell_kind kind;
    char *text; ///< The owner frees it. NULL if memory ran out.
    size_t size;
} shell_line;

/// An empty line for this system's shell.
shell_line shell_line_start(void);

/// Adds text as it is.
PRINTF_LIKE(2, 3) void shell_line_add(shell_line *line, const char *format, ...);

/// Adds a space and a word, quoted if need be. Control characters are escaped, so that the command
/// is one line and safe on a terminal. Commands get shared, so a URL loses its secrets.
void shell_line_add_word(shell_line *line, const char *text);
