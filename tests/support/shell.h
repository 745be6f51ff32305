// The operating system's part of run.h.
#pragma once

#include <stdbool.h>

/// Turns a path that ends in XXXXXX into that of a new folder.
bool shell_make_folder(char *path);

/// Runs `scarp` with its streams in .out and .err, and returns its exit status. On Windows a test
/// is skipped if the arguments need more of a shell than quotes.
int shell_run_scarp(const char *arguments);
