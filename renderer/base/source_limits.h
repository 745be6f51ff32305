// The limits of a `scarp_source`, and the check that one keeps to them.
#pragma once

#include <scarp/source.h>

enum { FINEST_LEVEL = -20, COARSEST_LEVEL = 30 };

/// Fails with a message that names the wrong field as `name` and its own name. `max_samples` is the
/// caller's limit on each side.
scarp_status source_check(const scarp_source *source, const char *name, int64_t max_samples,
                          scarp_error *error);
