// Runs the program as a user would, in a scratch folder.
#pragma once

#include "support/test.h"

#include <cJSON.h>
#include <stdbool.h>

/// A group's setup and teardown: makes an empty folder the working one, and removes it again.
/// XDG_CACHE_HOME points into it, and there is no display.
int scratch_enter(void **state);
int scratch_leave(void **state);

typedef struct run_result {
    int status;                 ///< 128 and more for a signal.
    char out[16384], err[4096]; ///< The start of each stream.
} run_result;

/// Runs `scarp` with arguments that the shell splits.
PRINTF_LIKE(1, 2) run_result run_scarp(const char *format, ...);

/// Fails, showing standard error, unless the run ended with `expected`.
#define assert_status(result, expected) run_check(&(result), (expected), __FILE__, __LINE__)
void run_check(const run_result *result, int expected, const char *file, int line);

#define assert_contains(text, part) text_check((text), (part), __FILE__, __LINE__)
void text_check(const char *text, const char *part, const char *file, int line);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/// Returns the whole file with a zero byte after it; the caller frees it. `size` may be NULL.
char *read_bytes(const char *path, size_t *size);

/// Fails the test unless the file is JSON. The caller deletes it.
cJSON *read_json(const char *path);
