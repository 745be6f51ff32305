// A text file that grows line by line while the viewer runs, so a crash keeps what came before.
#pragma once

#include <scarp/base.h>
#include <stdio.h>

/// All zeros is a log that drops everything.
typedef struct log_file {
    FILE *file;
    const char *path;
    int failure; ///< The `errno` of the first write that failed.
} log_file;

bool log_open(log_file *opened, const char *path, scarp_error *error);

__attribute__((format(printf, 2, 3))) void log_print(log_file *into, const char *format, ...);

/// Fails if any write did.
bool log_close(log_file *opened, scarp_error *error);
