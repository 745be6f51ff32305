// What every test includes: cmocka, and seeded random numbers.
#pragma once

#include "base/status.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka's `fail()` would hide the library's function of that name; use `fail_msg`.
#undef fail
#undef fail_msg
#define fail_msg(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

/// Compares doubles, and fails on NaN.
#define assert_near(got, expected, tolerance) \
    test_near((got), (expected), (tolerance), #got, __FILE__, __LINE__)

PRINTF_LIKE(3, 4) _Noreturn void test_fail(const char *file, int line, const char *format, ...);
void test_near(double got, double expected, double tolerance, const char *what, const char *file,
               int line);

/// Advances `seed` and returns 64 random bits.
uint64_t random_bits(uint64_t *seed);

/// From `low` to `high`, both included.
int64_t random_int(uint64_t *seed, int64_t low, int64_t high);
double random_real(uint64_t *seed, double low, double high);
