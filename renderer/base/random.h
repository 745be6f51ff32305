// Repeatable random numbers: the same seed always gives the same.
#pragma once

#include <stdint.h>

typedef struct rng_state {
    uint64_t state;
} rng_state;

/// SplitMix64 (Steele, Lea and Flood 2014).
static inline uint64_t rng_next(rng_state *own) {
    uint64_t bits = own->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/// A generator that is unrelated to `own`, and to that of any other `key`.
static inline rng_state rng_fork(rng_state own, int64_t key) {
    own.state ^= (uint64_t)key;
    return (rng_state){rng_next(&own)};
}

/// From `low` up to `high`. Call it once in a statement: C does not order a call's arguments.
static inline float rng_uniform(rng_state *own, float low, float high) {
    return low + (high - low) * (float)(rng_next(own) >> 40) * 0x1p-24F;
}
