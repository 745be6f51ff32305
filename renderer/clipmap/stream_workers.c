#include "clipmap/stream_workers.h"

#include "base/box_list.h"
#include "base/clock.h"
#include "base/status.h"

#include "clipmap/job_table.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    HINT_COUNT = 32,
    /// No level may have more, so that one that is held up leaves jobs for the others.
    LEVEL_PIECES = 128,
    LEVEL_STAND_INS = 64,

    WAIT_STEP_MS = 5,
};

/// A late piece holds up its whole transfer, so after this long coarser ground stands in for it.
#define LATE_MS 500.0

typedef struct hint {
    int level;
    scarp_box box;
} hint;

struct stream_workers {
    scarp_source source;
    stream_desc desc;
    unsigned char *buffers;
    job step;

    pthread_mutex_t lock; ///< Guards all that follows. Never held in a call to the source.
    pthread_cond_t has_news;
    job_table table;
    hint hints[HINT_COUNT];
    int hint_count;
    bool prefetching, asking; ///< One thread at a time, so that neither can hold up fills.
    bool wants_asking, is_waited_for, stopping;
    scarp_error failure; ///< The source's latest.
};

static void return_lent(const stream_workers *self, piece_job *done) {
    if (done->lent) {
        self->desc.lender.release(self->desc.lender.user, done->lent);
        done->lent = NULL;
    }
}

/// A level with a blocked fill gets no more threads, since its next fill would likely block too.
static piece_job *next_to_fill(stream_workers *self, double now_ms) {
    uint64_t blocked_levels = 0;
    for (const piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (each->state == JOB_FILLING && now_ms - each->since_ms > JOB_BLOCKED_MS) {
            blocked_levels |= level_bit(each->request.level);
        }
    }
    return self->table.free_buffer_count > 0
               ? job_table_find(&self->table, JOB_QUEUED, ~blocked_levels)
               : NULL;
}

/// Has another thread look for work, if there is any that it may start.
static void wake_filler(stream_workers *self) {
    if (next_to_fill(self, clock_ms())) {
        job_wake(self->desc.jobs, &self->step);
    }
}

static bool fill_next(stream_workers *self) {
    double now_ms = clock_ms();
    piece_job *next = next_to_fill(self, now_ms);
    if (!next) {
        return false;
    }
    next->state = JOB_FILLING;
    next->since_ms = now_ms;
    next->buffer = self->table.free_buffers[--self->table.free_buffer_count];
    next->output.texels = next->lent ? next->lent : next->buffer;
    wake_filler(self);
    pthread_mutex_unlock(&self->lock);
    // The source may have evicted the ground while the job was queued.
    bool is_ready = box_request_is_ready(&next->request, &self->source);
    if (is_ready) {
        piece_fill(&next->output, &self->source, self->desc.are_heights, next->request.ready_level);
    }
    pthread_mutex_lock(&self->lock);
    next->state = is_ready ? JOB_FILLED : JOB_LATE;
    if (!is_ready) {
        job_table_free_buffer(&self->table, next);
    }
    pthread_cond_signal(&self->has_news);
    return true;
}

static void ask_for(stream_workers *self, piece_job *late) {
    piece_job before = *late;
    double now_ms = clock_ms();
    bool hurries =
        late->state == JOB_LATE && !self->is_waited_for && now_ms - late->since_ms > LATE_MS;
    scarp_error error = {0};
    pthread_mutex_unlock(&self->lock);
    bool is_ready = box_request_ask(&before.request, &self->source, hurries, now_ms, &error);
    pthread_mutex_lock(&self->lock);
    if (error.message[0]) {
        self->failure = error;
    }
    if (late->state != before.state || !box_equals(late->request.box, before.request.box)) {
        return;
    }
    late->request = before.request;
    if (is_ready) {
        late->state = late->state == JOB_LATE ? JOB_QUEUED : JOB_IMPROVED;
        wake_filler(self);
    }
}

static bool is_due(const piece_job *each, double now_ms) {
    return each->state == JOB_DROPPED ||
           (((int)each->state & JOB_ASKED) && each->request.due_ms <= now_ms);
}

/// Cancels before it asks, so that ground which is still wanted is at once asked for again.
static bool ask_for_all(stream_workers *self) {
    if (self->asking || !self->wants_asking) {
        return false;
    }
    self->asking = true;
    self->wants_asking = false;
    for (piece_job *dropped; (dropped = job_table_find(&self->table, JOB_DROPPED, ALL_LEVELS));) {
        pthread_mutex_unlock(&self->lock);
        box_request_cancel(&dropped->request, &self->source);
        pthread_mutex_lock(&self->lock);
        job_table_free(&self->table, dropped);
    }
    piece_job *due[JOB_COUNT];
    size_t count = 0;
    double now_ms = clock_ms();
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (is_due(each, now_ms)) {
            due[count++] = each;
        }
    }
    qsort((void *)due, count, sizeof(piece_job *), job_compare_urgency);
    for (size_t i = 0; i < count && !self->stopping; i++) {
        if ((int)due[i]->state & JOB_ASKED) {
            ask_for(self, due[i]);
        }
    }
    self->asking = false;
    return true;
}

static bool pass_hint(stream_workers *self) {
    if (self->hint_count == 0 || self->prefetching ||
        job_table_find(&self->table, JOB_QUEUED, ALL_LEVELS)) {
        return false;
    }
    hint next = self->hints[--self->hint_count];
    self->prefetching = true;
    pthread_mutex_unlock(&self->lock);
    self->source.prefetch(self->source.user, next.level, next.box);
    pthread_mutex_lock(&self->lock);
    self->prefetching = false;
    return true;
}

/// One piece of work for each call, so that layers take turns.
static void take_step(void *user, int index) {
    (void)index;
    stream_workers *self = user;
    pthread_mutex_lock(&self->lock);
    if (!self->stopping && (ask_for_all(self) || fill_next(self) || pass_hint(self))) {
        job_wake(self->desc.jobs, &self->step);
    }
    pthread_mutex_unlock(&self->lock);
}

stream_workers *stream_workers_create(const stream_desc *desc, scarp_error *error) {
    stream_workers *self = calloc(1, sizeof *self);
    size_t buffer_bytes = (size_t)desc->piece_texels * TEXEL_BYTES;
    unsigned char *buffers = self ? malloc(buffer_bytes * BUFFER_COUNT) : NULL;
    if (!buffers) {
        free(self);
        fail(error, SCARP_NO_MEMORY, "not enough memory for the streaming buffers");
        return NULL;
    }
    self->source = *desc->source;
    self->desc = *desc;
    self->buffers = buffers;
    self->step = (job){take_step, self, .priority = JOB_BACKGROUND};
    self->table.end = self->table.jobs;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->has_news, NULL);
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        self->table.free_buffers[self->table.free_buffer_count++] =
            self->buffers + i * buffer_bytes;
    }
    return self;
}

void stream_workers_destroy(stream_workers *self) {
    if (!self) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_mutex_unlock(&self->lock);
    job_cancel(self->desc.jobs, &self->step);
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        return_lent(self, each);
        if (job_is_unanswered(each)) {
            box_request_cancel(&each->request, &self->source);
        }
    }
    pthread_cond_destroy(&self->has_news);
    pthread_mutex_destroy(&self->lock);
    free(self->buffers);
    free(self);
}

static int64_t distance_from_middle(scarp_box window, scarp_box box) {
    scarp_texel middle = {window.min.x + box_width(window) / 2,
                          window.min.z + box_height(window) / 2};
    scarp_texel nearest = box_nearest(box, middle);
    return llabs(nearest.x - middle.x) + llabs(nearest.z - middle.z);
}

bool stream_workers_submit(stream_workers *self, int level, const scarp_bounds *bounds,
                           scarp_box box) {
    pthread_mutex_lock(&self->lock);
    piece_job *slot = self->table.end;
    int piece_count = 0;
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        slot = each->state == JOB_FREE && each < slot ? each : slot;
        piece_count += job_is_among(each, JOB_LATE | JOB_QUEUED, level_bit(level));
    }
    bool fits = slot < self->table.jobs + JOB_COUNT && piece_count < LEVEL_PIECES;
    if (fits) {
        *slot = (piece_job){
            .state = self->source.request ? JOB_LATE : JOB_QUEUED,
            .request = {level, box, self->desc.coarsest_level + 1, .ready_level = level},
            .distance_texels = distance_from_middle(scarp_bounds_window(bounds), box),
            .since_ms = clock_ms(),
            .output = {.level = level, .wrapped = scarp_bounds_wrap(bounds, box)}};
        self->table.end += slot == self->table.end;
        const piece_lender *lender = &self->desc.lender;
        if (lender->acquire) {
            slot->lent = lender->acquire(lender->user, piece_bytes(&slot->output.wrapped));
        }
    }
    pthread_mutex_unlock(&self->lock);
    return fits;
}

static void run_due(stream_workers *self) {
    double now_ms = clock_ms();
    for (const piece_job *each = self->table.jobs; each < self->table.end && !self->wants_asking;
         each++) {
        if (is_due(each, now_ms)) {
            self->wants_asking = true;
            job_wake(self->desc.jobs, &self->step);
        }
    }
    wake_filler(self);
}

void stream_workers_run(stream_workers *self, bool will_wait) {
    pthread_mutex_lock(&self->lock);
    self->is_waited_for = will_wait;
    run_due(self);
    pthread_mutex_unlock(&self->lock);
}

void stream_workers_retry(stream_workers *self) {
    pthread_mutex_lock(&self->lock);
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (job_is_among(each, JOB_ASKED, ALL_LEVELS) &&
            each->request.failed_rounds >= PATIENT_ROUNDS) {
            each->request.failed_rounds = PATIENT_ROUNDS - 1;
            each->request.due_ms = 0;
        }
    }
    pthread_mutex_unlock(&self->lock);
}

int stream_workers_cancel(stream_workers *self, int level) {
    int count = 0;
    pthread_mutex_lock(&self->lock);
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        count += job_is_among(each, JOB_LATE | JOB_QUEUED | JOB_FILLED, level_bit(level));
        if (!job_is_among(each, ~JOB_FILLING, level_bit(level))) {
            continue;
        }
        return_lent(self, each);
        if (job_is_unanswered(each)) {
            job_table_free_buffer(&self->table, each);
            each->state = JOB_DROPPED;
        } else {
            job_table_free(&self->table, each);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return count;
}

void stream_workers_trim(stream_workers *self, int level, scarp_box window) {
    pthread_mutex_lock(&self->lock);
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (job_is_among(each, JOB_STAND_IN, level_bit(level))) {
            scarp_box kept = box_intersect(each->request.box, window);
            each->state = box_is_empty(kept) ? JOB_DROPPED : JOB_STAND_IN;
            each->request.box = box_is_empty(kept) ? each->request.box : kept;
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void stream_workers_prefetch(stream_workers *self, int level, scarp_box box) {
    if (!self->source.prefetch || box_is_empty(box)) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    int at = 0;
    while (at < self->hint_count &&
           !(self->hints[at].level == level && box_area(box_intersect(self->hints[at].box, box)))) {
        at++;
    }
    if (at < HINT_COUNT) {
        self->hints[at] = (hint){level, box};
        self->hint_count += at == self->hint_count;
        job_wake(self->desc.jobs, &self->step);
    }
    pthread_mutex_unlock(&self->lock);
}

const piece *stream_workers_peek(stream_workers *self) {
    pthread_mutex_lock(&self->lock);
    const piece_job *filled = job_table_find(&self->table, JOB_FILLED, ALL_LEVELS);
    pthread_mutex_unlock(&self->lock);
    return filled ? &filled->output : NULL;
}

/// Keeps asking for a stand-in's ground: as part of another that holds it, or that is nearest if
/// the level has too many, or else by itself.
static void keep_stand_in(stream_workers *self, piece_job *done) {
    box_request *request = &done->request;
    box_request_refine(request, clock_ms());
    box_request *nearest = NULL;
    int count = 0;
    for (piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (job_is_among(each, JOB_STAND_IN, level_bit(request->level))) {
            count++;
            if (!nearest || box_merge_cost(each->request.box, request->box) <
                                box_merge_cost(nearest->box, request->box)) {
                nearest = &each->request;
            }
        }
    }
    done->state = JOB_STAND_IN;
    if (nearest && (count >= LEVEL_STAND_INS ||
                    box_equals(box_enclose(nearest->box, request->box), nearest->box))) {
        nearest->box = box_enclose(nearest->box, request->box);
        job_table_free(&self->table, done);
    }
}

void stream_workers_release(stream_workers *self, const piece *done) {
    pthread_mutex_lock(&self->lock);
    piece_job *own = self->table.jobs;
    while (&own->output != done) {
        own++;
    }
    job_table_free_buffer(&self->table, own);
    return_lent(self, own);
    if (own->request.ready_level > own->request.level) {
        keep_stand_in(self, own);
    } else {
        job_table_free(&self->table, own);
    }
    wake_filler(self);
    pthread_mutex_unlock(&self->lock);
}

bool stream_workers_take_improved(stream_workers *self, int *level, scarp_box *box) {
    pthread_mutex_lock(&self->lock);
    piece_job *improved = job_table_find(&self->table, JOB_IMPROVED, ALL_LEVELS);
    if (improved) {
        *level = improved->request.level;
        *box = improved->request.box;
        job_table_free(&self->table, improved);
    }
    pthread_mutex_unlock(&self->lock);
    return improved != NULL;
}

bool stream_workers_is_late(stream_workers *self, int level) {
    pthread_mutex_lock(&self->lock);
    bool is_late = job_table_find(&self->table, JOB_ASKED | JOB_IMPROVED, level_bit(level)) != NULL;
    pthread_mutex_unlock(&self->lock);
    return is_late;
}

static bool expects_news(const stream_workers *self) {
    for (const piece_job *each = self->table.jobs; each < self->table.end; each++) {
        if (job_is_among(each, JOB_QUEUED | JOB_FILLING, ALL_LEVELS) ||
            (job_is_among(each, JOB_ASKED, ALL_LEVELS) &&
             each->request.failed_rounds < PATIENT_ROUNDS)) {
            return true;
        }
    }
    return false;
}

bool stream_workers_wait(stream_workers *self) {
    pthread_mutex_lock(&self->lock);
    const piece_job *news = NULL;
    while (!(news = job_table_find(&self->table, JOB_FILLED | JOB_IMPROVED, ALL_LEVELS)) &&
           expects_news(self)) {
        run_due(self);
        cond_wait_ms(&self->has_news, &self->lock, WAIT_STEP_MS);
    }
    pthread_mutex_unlock(&self->lock);
    return news != NULL;
}

scarp_status stream_workers_failure(stream_workers *self, scarp_error *error) {
    pthread_mutex_lock(&self->lock);
    const scarp_error *cause = &self->failure;
    scarp_status status =
        fail(error, cause->status == SCARP_OK ? SCARP_IO_FAILED : cause->status,
             "the %s cannot be loaded: %.450s", self->desc.are_heights ? "terrain" : "imagery",
             cause->message[0] ? cause->message : "its source keeps failing");
    pthread_mutex_unlock(&self->lock);
    return status;
}
