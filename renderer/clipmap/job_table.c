#include "clipmap/job_table.h"

int job_compare_urgency(const void *a, const void *b) {
    const piece_job *first = *(piece_job *const *)a;
    const piece_job *second = *(piece_job *const *)b;
    return first->request.level != second->request.level
               ? second->request.level - first->request.level
               : (int)(first->distance_texels - second->distance_texels);
}

piece_job *job_table_find(job_table *self, int states, uint64_t levels) {
    piece_job *best = NULL;
    for (piece_job *each = self->jobs; each < self->end; each++) {
        if (job_is_among(each, states, levels) &&
            (!best || job_compare_urgency(&each, &best) < 0)) {
            best = each;
        }
    }
    return best;
}

bool job_is_unanswered(const piece_job *each) {
    return job_is_among(each, JOB_ASKED | JOB_DROPPED, ALL_LEVELS) ||
           (each->state != JOB_FREE && each->request.ready_level > each->request.level);
}

void job_table_free_buffer(job_table *self, piece_job *done) {
    if (done->buffer) {
        self->free_buffers[self->free_buffer_count++] = done->buffer;
        done->buffer = NULL;
    }
}

void job_table_free(job_table *self, piece_job *done) {
    job_table_free_buffer(self, done);
    done->state = JOB_FREE;
    while (self->end > self->jobs && self->end[-1].state == JOB_FREE) {
        self->end--;
    }
}
