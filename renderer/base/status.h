// How library code reports a failure.
#pragma once

#include <scarp/base.h>

/// Fills `error`, if there is one, and returns `status`.
__attribute__((format(printf, 3, 4))) scarp_status fail(scarp_error *error, scarp_status status,
                                                        const char *format, ...);

/// The same for a function that returns whether it worked.
#define failed(...) (fail(__VA_ARGS__), false)
