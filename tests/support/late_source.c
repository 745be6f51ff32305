#include "support/late_source.h"

#include "base/box.h"
#include "base/status.h"

static scarp_readiness answer_for(late_source *self, int level, scarp_box box) {
    self->calls_by_owner += SDL_ThreadID() == self->owner;
    int64_t step = INT64_C(1) << level;
    scarp_box covered = {{box.min.x * step, box.min.z * step},
                         {box.max.x * step, box.max.z * step}};
    bool is_spared =
        !box_is_empty(self->troubled) && box_is_empty(box_intersect(covered, self->troubled));
    return is_spared ? SCARP_READY : self->answers[level];
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    late_source *self = user;
    self->unready_fills += answer_for(self, level, box) != SCARP_READY;
    hills_source(&self->ground).fill(&self->ground, level, box, texels);
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    late_source *self = user;
    scarp_readiness answer = answer_for(self, level, box);
    self->requests[level]++;
    if (answer == SCARP_FAILED) {
        fail(error, SCARP_IO_FAILED, "the server is down");
    }
    return answer;
}

static void cancel(void *user, int level, scarp_box box) {
    (void)level, (void)box;
    ((late_source *)user)->cancels++;
}

scarp_source late_source_make(late_source *self, hills ground) {
    *self = (late_source){.ground = ground, .owner = SDL_ThreadID()};
    scarp_source source = hills_source(&self->ground);
    source.user = self;
    source.fill = fill;
    source.request = request;
    source.cancel = cancel;
    return source;
}

void late_source_answer(late_source *self, int first, int end, scarp_readiness answer) {
    for (int level = first; level < end; level++) {
        self->answers[level] = answer;
    }
}
