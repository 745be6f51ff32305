// Starts another program, with no shell in between, and feeds it through a pipe.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/// All zeros is none.
typedef struct process {
    FILE *input; ///< Its standard input.
    intptr_t id;
} process;

/// The path by which a program can open its standard output, or NULL if the system has none.
extern const char *const STANDARD_OUTPUT_PATH;

/// `words` ends with NULL, and the first is a name on the PATH. `output` becomes its standard
/// output. Returns 0 or an `errno`. Finish the process also if this fails.
int process_start(process *child, const char *const *words, FILE *output);

void process_kill(const process *child);

/// Closes its input and waits for it. False if it did not take all, or ended badly.
bool process_finish(process *child);
