#include "app/bench/flight_control.h"

#include "base/clock.h"
#include "base/software_driver.h"
#include "system/usage.h"

#include <stdint.h>

enum { KEY_COUNT = 400, SIDE_PX = 256 };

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

bool flight_control_start(flight_control *control, bool frames_overlap, scarp_error *error) {
    *control = (flight_control){0};
    if (frames_overlap || !is_software_driver((const char *)glGetString(GL_RENDERER))) {
        return true;
    }
    return target_use(&control->source, SIDE_PX, SIDE_PX, error) &&
           target_use(&control->copy, SIDE_PX, SIDE_PX, error);
}

void flight_control_stop(flight_control *control) {
    target_destroy(&control->source);
    target_destroy(&control->copy);
}

/// A stretched blit runs on all of the driver's threads. So, like a frame, it is slower while they
/// share a core or a cache with something else, which work on one thread does not show. Its CPU
/// time counts, as its wall time would include waiting for the renderer's workers.
static double time_blits_ms(const flight_control *control) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, control->source.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, control->copy.framebuffer);
    double start_ms = usage_cpu_ms();
    for (int i = 0; i < 2; i++) { // A frame, too, finds some of its data in the caches.
        glBlitFramebuffer(0, 0, SIDE_PX - 6, SIDE_PX - 6, 0, 0, SIDE_PX, SIDE_PX,
                          GL_COLOR_BUFFER_BIT, GL_LINEAR);
        glFinish();
    }
    return usage_cpu_ms() - start_ms;
}

/// The first sort warms the caches, so that the time does not depend on the frame before. Each has
/// new keys, or the processor would learn its branches.
static double time_sort_ms(void) {
    volatile uint32_t seed = sort_keys((uint32_t)(uint64_t)(clock_ms() * 1e3));
    double start_ms = clock_ms();
    seed = sort_keys(seed);
    return clock_ms() - start_ms;
}

double flight_control_us(const flight_control *control) {
    return 1e3 * (control->copy.framebuffer ? time_blits_ms(control) : time_sort_ms());
}
