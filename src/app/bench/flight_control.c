#include "app/bench/flight_control.h"

#include "base/clock.h"

#include <stdint.h>

enum { KEY_COUNT = 400 };

/// A Shell sort has the loads, stores and branches of ordinary code. Returns the median key.
static uint32_t sort_keys(uint32_t seed) {
    uint32_t keys[KEY_COUNT];
    for (int i = 0; i < KEY_COUNT; i++) {
        keys[i] = seed = seed * 1664525 + 1013904223;
    }
    for (int gap = KEY_COUNT / 3; gap > 0; gap /= 2) {
        for (int i = gap; i < KEY_COUNT; i++) {
            uint32_t key = keys[i];
            int at = i;
            for (; at >= gap && keys[at - gap] > key; at -= gap) {
                keys[at] = keys[at - gap];
            }
            keys[at] = key;
        }
    }
    return keys[KEY_COUNT / 2];
}

/// The first sort warms the caches, so that the time does not depend on the frame before. Each has
/// new keys, or the processor would learn its branches.
double flight_control_us(void) {
    volatile uint32_t seed = sort_keys((uint32_t)(uint64_t)(clock_ms() * 1e3));
    double start_ms = clock_ms();
    seed = sort_keys(seed);
    return (clock_ms() - start_ms) * 1e3;
}
