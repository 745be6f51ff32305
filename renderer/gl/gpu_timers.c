#include "gl/gpu_timers.h"

void gpu_timers_free(gpu_timers *self) {
    for (int i = 0; i < TIMED_FRAMES; i++) {
        glDeleteQueries(MARKS_PER_FRAME, self->frames[i].queries);
    }
}

/// Returns false if the GPU has not got that far.
static bool read_frame(timed_frame *own, bool are_durations) {
    GLint available = own->mark_count == 0;
    if (!available) {
        glGetQueryObjectiv(own->queries[own->mark_count - 1], GL_QUERY_RESULT_AVAILABLE,
                           &available);
    }
    GLuint64 before_ns = 0;
    for (int i = 0; available && i < own->mark_count; i++) {
        GLuint64 at_ns = 0;
        glGetQueryObjectui64v(own->queries[i], GL_QUERY_RESULT, &at_ns);
        if (are_durations) {
            own->times.pass_ms[own->passes[i]] += 1e-6 * (double)at_ns;
        } else if (i > 0 && own->passes[i - 1] < SCARP_PASS_COUNT && at_ns > before_ns) {
            own->times.pass_ms[own->passes[i - 1]] += 1e-6 * (double)(at_ns - before_ns);
        }
        before_ns = at_ns > before_ns ? at_ns : before_ns;
    }
    return available;
}

void gpu_timers_begin_frame(gpu_timers *self) {
    if (self->begun == 0) {
        GLint bits = 0;
        glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
        self->lacks_timestamps = bits == 0;
    }
    timed_frame *oldest = &self->frames[(self->read + 1) % TIMED_FRAMES];
    if (self->read < self->begun && read_frame(oldest, self->lacks_timestamps)) {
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
    if (!self || pass == (self->is_timing ? self->current : SCARP_PASS_COUNT)) {
        return;
    }
    timed_frame *own = &self->frames[self->begun % TIMED_FRAMES];
    bool was_idle = self->current > SCARP_PASS_BAKE && self->marked_draws == *self->draw_calls;
    self->marked_draws = *self->draw_calls;
    if (self->is_timing && was_idle && pass < SCARP_PASS_COUNT) { // This pass takes over its mark.
        self->current = own->passes[own->mark_count - 1] = pass;
        return;
    }
    GLint callers_query = 0;
    if (self->lacks_timestamps && self->is_timing) {
        glEndQuery(GL_TIME_ELAPSED);
    } else if (self->lacks_timestamps) {
        glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &callers_query);
    }
    bool has_room = own->mark_count < MARKS_PER_FRAME && !callers_query;
    self->is_timing = has_room && pass < SCARP_PASS_COUNT;
    self->current = pass;
    if (self->lacks_timestamps && self->is_timing) {
        own->passes[own->mark_count] = pass;
        glBeginQuery(GL_TIME_ELAPSED, own->queries[own->mark_count++]);
    } else if (!self->lacks_timestamps && has_room) {
        own->passes[own->mark_count] = pass;
        glQueryCounter(own->queries[own->mark_count++], GL_TIMESTAMP);
    }
}
