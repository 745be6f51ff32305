#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void test_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void test_near(double got, double expected, double tolerance, const char *what, const char *file,
               int line) {
    if (!(fabs(got - expected) <= tolerance)) {
        test_fail(file, line, "%s is %.9g, not %.9g within %g", what, got, expected, tolerance);
    }
}

// SplitMix64 (Steele, Lea and Flood, 2014).
uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

int64_t random_int(uint64_t *seed, int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(seed) % (uint64_t)(high - low + 1));
}

double random_real(uint64_t *seed, double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits(seed) >> 11), -53);
}
