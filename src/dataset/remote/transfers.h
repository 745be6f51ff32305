// Single HTTP requests, run by libcurl on one thread that keeps a few connections open. Callers
// only wait, so they may be in a sandbox.
#pragma once

#include "dataset/remote/http_response.h"

#include <scarp/base.h>

enum { CONNECTION_LIMIT = 6, PROBLEM_LIMIT = 256 };

typedef struct transfers transfers;

typedef struct transfer_desc {
    const char *url;
    int64_t offset;
    size_t count;              ///< 0 for the whole.
    const http_headers *known; ///< Optional. If they are current, the answer is a 304.
} transfer_desc;

typedef struct transfer_outcome {
    char problem[PROBLEM_LIMIT]; ///< Empty if a whole answer came, whatever its status.
    bool may_pass;               ///< Another try could go better.
} transfer_outcome;

/// Loads libcurl. Returns NULL on failure, with a message that starts with `name`.
transfers *transfers_create(const char *name, scarp_error *error);
void transfers_destroy(transfers *self);

/// Ends every transfer at once, and refuses new ones.
void transfers_stop(transfers *self);

/// Waits for the answer, whose body the caller frees in any case. Safe from several threads.
transfer_outcome transfers_run(transfers *self, const transfer_desc *desc, http_response *response);
