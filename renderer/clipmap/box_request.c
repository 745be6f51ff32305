#include "clipmap/box_request.h"

#include "base/box.h"
#include "base/source_calls.h"

#define POLL_MS 4.0
#define FIRST_BACKOFF_MS 50.0
#define LONGEST_BACKOFF_MS 5000.0

/// Above the finest level, a piece's error is that of the cells all around its texels.
static scarp_box box_on(const box_request *request, const scarp_source *source, int level) {
    scarp_box box = box_grow(request->box, request->level > source->finest_level);
    return source_coarser_box(source, request->level, box, level);
}

static void end_round(box_request *request, double now_ms) {
    request->due_ms =
        now_ms + fmin(ldexp(FIRST_BACKOFF_MS, request->failed_rounds++), LONGEST_BACKOFF_MS);
    request->failed_levels = 0;
}

bool box_request_ask(box_request *request, const scarp_source *source, bool hurries, double now_ms,
                     scarp_error *error) {
    bool is_late = false;
    for (int level = request->level; level < request->end_level; level++) {
        uint64_t bit = UINT64_C(1) << (level - request->level);
        if (request->failed_levels & bit) {
            continue;
        }
        bool is_own = level == request->level;
        scarp_readiness answer =
            source_request(source, level, box_on(request, source, level), is_own ? error : NULL);
        if (answer == SCARP_READY && (hurries || !is_late)) {
            request->ready_level = level;
            return true;
        }
        is_late |= answer == SCARP_LATER;
        // Once the box has failed, the levels above it are fetched together.
        if (answer == SCARP_READY || (answer == SCARP_LATER && is_own && !hurries)) {
            break;
        }
        request->failed_levels |= answer == SCARP_LATER ? 0 : bit;
    }
    request->due_ms = now_ms + POLL_MS;
    if (!is_late) {
        end_round(request, now_ms);
    }
    return false;
}

bool box_request_is_ready(const box_request *request, const scarp_source *source) {
    return source_request(source, request->ready_level,
                          box_on(request, source, request->ready_level), NULL) == SCARP_READY;
}

void box_request_refine(box_request *request, double now_ms) {
    request->end_level = request->ready_level;
    if (request->failed_levels & 1) {
        end_round(request, now_ms);
    }
}

void box_request_cancel(const box_request *request, const scarp_source *source) {
    if (source->cancel) {
        source->cancel(source->user, request->level, box_on(request, source, request->level));
    }
}
