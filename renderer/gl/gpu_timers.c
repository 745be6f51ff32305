#include "gl/gpu_timers.h"

void gpu_timers_free(gpu_timers *self) {
    for (int i = 0; i < TIMED_FRAMES; i++) {
        glDeleteQueries(MARKS_PER_FRAME, self->frames[i].queries);
    }
}

/// Returns false if the GPU has not got that far.
static bool read_frame(timed_frame *own) {
    GLint available = own->mark_count == 0;
    if (!available) {
        glGetQueryObjectiv(own->queries[own->mark_count - 1], GL_QUERY_RESULT_AVAILABLE,
                           &available);
    }
    GLuint64 before_ns = 0;
    for (int i = 0; available && i < own->mark_count; i++) {
        GLuint64 at_ns = 0;
        glGetQueryObjectui64v(own->queries[i], GL_QUERY_RESULT, &at_ns);
        if (i > 0 && own->passes[i - 1] < SCARP_PASS_COUNT && at_ns > before_ns) {
            own->times.pass_ms[own->passes[i - 1]] += 1e-6 * (double)(at_ns - before_ns);
        }
        before_ns = at_ns > before_ns ? at_ns : before_ns;
    }
    return available;
}

void gpu_timers_begin_frame(gpu_timers *self) {
    timed_frame *oldest = &self->frames[(self->read + 1) % TIMED_FRAMES];
    if (self->read < self->begun && read_frame(oldest)) {
        self->latest = oldest->times;
        self->read++;
    } else if (self->begun - self->read == TIMED_FRAMES) {
        self->read++; // Its queries are needed again, so it goes unread.
    }
    timed_frame *own = &self->frames[++self->begun % TIMED_FRAMES];
    if (!own->queries[0]) {
        glGenQueries(MARKS_PER_FRAME, own->queries);
    }
    own->times = (gpu_times){.frame = self->begun};
    own->mark_count = 0;
}

void gpu_timers_mark(gpu_timers *self, scarp_pass pass) {
    timed_frame *own = &self->frames[self->begun % TIMED_FRAMES];
    if (own->mark_count < MARKS_PER_FRAME) {
        own->passes[own->mark_count] = pass;
        glQueryCounter(own->queries[own->mark_count++], GL_TIMESTAMP);
    }
}
