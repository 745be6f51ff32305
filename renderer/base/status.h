// How library code reports a failure.
#pragma once

#include <scarp/base.h>

/// To MinGW's GCC, plain `printf` means Microsoft's old formats.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

/// Fills `error`, if there is one, and returns `status`.
PRINTF_LIKE(3, 4)
scarp_status fail(scarp_error *error, scarp_status status, const char *format, ...);

/// The same for a function that returns whether it worked.
#define failed(...) (fail(__VA_ARGS__), false)
