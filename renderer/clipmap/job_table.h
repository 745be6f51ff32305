// The pieces that are under way, each with its state, and the buffers that they are filled into.
// The caller does the locking.
#pragma once

#include "base/source_limits.h"
#include "clipmap/box_request.h"
#include "clipmap/piece.h"

enum { BUFFER_COUNT = 48, JOB_COUNT = 2048 };

/// One bit each, so that they make sets.
typedef enum job_state {
    JOB_FREE = 0,
    JOB_LATE = 1 << 0,     ///< The source has not yet said that it is ready.
    JOB_QUEUED = 1 << 1,   ///< Waits for a thread and a buffer.
    JOB_FILLING = 1 << 2,  ///< Only its thread may touch it.
    JOB_FILLED = 1 << 3,   ///< Waits to be collected.
    JOB_STAND_IN = 1 << 4, ///< Was filled from a coarser level. The source is still asked.
    JOB_IMPROVED = 1 << 5, ///< The source now has better ground than that.
    JOB_DROPPED = 1 << 6,  ///< The source is yet to be told.
} job_state;

enum { JOB_ASKED = JOB_LATE | JOB_STAND_IN };
#define ALL_LEVELS UINT64_MAX

typedef struct piece_job {
    job_state state;
    box_request request;
    int64_t distance_texels; ///< From the middle of its window.
    double since_ms;         ///< When it was submitted, or its fill began.
    piece output;
    void *buffer; ///< Of the pool, from the start of its fill.
    void *lent;   ///< Filled in place of the buffer, if there is any.
} piece_job;

typedef struct job_table {
    piece_job jobs[JOB_COUNT];
    piece_job *end; ///< All from here on are free.
    void *free_buffers[BUFFER_COUNT];
    int free_buffer_count;
} job_table;

static inline uint64_t level_bit(int level) {
    return UINT64_C(1) << (level - FINEST_LEVEL);
}

static inline bool job_is_among(const piece_job *each, int states, uint64_t levels) {
    return ((int)each->state & states) && (level_bit(each->request.level) & levels);
}

/// For `qsort` of pointers to jobs: coarsest first, then nearest first.
int job_compare_urgency(const void *a, const void *b);

/// Whether the source may still be fetching the job's own ground.
bool job_is_unanswered(const piece_job *each);

/// The most urgent job in any of `states` on any of `levels`, or NULL.
piece_job *job_table_find(job_table *self, int states, uint64_t levels);

void job_table_free_buffer(job_table *self, piece_job *done);

/// Frees the job and its buffer.
void job_table_free(job_table *self, piece_job *done);
