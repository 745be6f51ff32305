// Asks a slow source for a box, and failing that for the coarser ground that can stand in for it.
//
// A round tries each level once, and ends when all have failed. Rounds follow each other with
// exponential backoff.
#pragma once

#include <scarp/source.h>

/// Ground counts as lost after this many rounds, although it is still asked for.
enum { PATIENT_ROUNDS = 4 };

typedef struct box_request {
    int level;
    scarp_box box;
    int end_level;          ///< This level and those above are of no use.
    int ready_level;        ///< The answer, once there is one.
    uint64_t failed_levels; ///< In this round. Bit 0 is `level`.
    int failed_rounds;
    double due_ms; ///< When to ask next.
} box_request;

/// Returns whether it has set `ready_level`. A coarser level is taken if all finer ones have
/// failed or, with `hurries`, are late. `error` gets the source's reason if `level` itself fails.
bool box_request_ask(box_request *request, const scarp_source *source, bool hurries, double now_ms,
                     scarp_error *error);

/// Whether `ready_level` still is.
bool box_request_is_ready(const box_request *request, const scarp_source *source);

/// From now on, asks only for ground that is finer than `ready_level`.
void box_request_refine(box_request *request, double now_ms);

void box_request_cancel(const box_request *request, const scarp_source *source);
