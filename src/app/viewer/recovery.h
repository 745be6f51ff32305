// Remembers where a run saves its edits until it ends properly, so that after a crash the next run
// on the same terrain can offer them. The record is their path, in a file of the user's cache.
#pragma once

#include "app/common/io/command.h"

/// All zeros does nothing.
typedef struct recovery {
    char record[PATH_LIMIT];
    char offered[PATH_LIMIT]; ///< The edits of a run that did not end properly, or empty.
} recovery;

/// The terrain is known by the call's operands, or else by the procedural world's seed.
void recovery_begin(recovery *self, const invocation *call, uint64_t seed);
void recovery_remember(const recovery *self, const char *edits_path);
void recovery_end(const recovery *self);
