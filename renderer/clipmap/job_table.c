#include "clipmap/job_table.h"

int job_compare_urgency(const void *a, const void *b) {
    const job *first = *(job *const *)a;
    const job *second = *(job *const *)b;
    return first->request.level != second->request.level
               ? second->request.level - first->request.level
               : (int)(first->distance_texels - second->distance_texels);
}

job *job_table_find(job_table *self, int states, uint64_t levels) {
    job *best = NULL;
    for (job *each = self->jobs; each < self->end; each++) {
        if (job_is_among(each, states, levels) &&
            (!best || job_compare_urgency(&each, &best) < 0)) {
            best = each;
        }
    }
    return best;
}

bool job_is_unanswered(const job *each) {
    return job_is_among(each, JOB_ASKED | JOB_DROPPED, ALL_LEVELS) ||
           (each->state != JOB_FREE && each->request.ready_level > each->request.level);
}

void job_table_free_buffer(job_table *self, job *done) {
    if (done->buffer) {
        self->free_buffers[self->free_buffer_count++] = done->buffer;
        done->buffer = NULL;
    }
}

void job_table_free(job_table *self, job *done) {
    job_table_free_buffer(self, done);
    done->state = JOB_FREE;
    while (self->end > self->jobs && self->end[-1].state == JOB_FREE) {
        self->end--;
    }
}
