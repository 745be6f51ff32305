// The one way in which the program writes a file with stdio: beside its final name, and then
// renamed, so that a full disk or a kill leaves any earlier file as it was.
#pragma once

#include "system/atomic_file.h"

#include <stdio.h>

/// All zeros is closed.
typedef struct output {
    FILE *file;
    const char *path;
    int failure; ///< The `errno` of the first write that failed, if `output_check` saw it.
    bool is_log;
    atomic_file draft; ///< Closed if `file` is the destination itself.
} output;

/// A pipe or a device is written directly. `path` must outlive the output.
bool output_open(output *out, const char *path, scarp_error *error);

/// The same for a file that grows line by line, whose lines outlast a crash once they are
/// checked: under `path` if that is new, and otherwise beside it, as NAME.0.part.
bool output_open_log(output *out, const char *path, scarp_error *error);

/// Whether all writes so far have worked. Calling it right after them keeps the cause of a failure.
bool output_check(output *out);

/// The same, with an error that gives the cause.
bool output_require(output *out, scarp_error *error);

/// Gives the file its name, unless a write has failed.
bool output_close(output *out, scarp_error *error);

/// Closes the file if `is_whole`, and otherwise drops it and returns false.
bool output_end(output *out, bool is_whole, scarp_error *error);
