#include "world/change_log.h"

#include "world/height_boxes.h"

static void append(change_log *log, scarp_area area_m) {
    uint64_t revision = log->revision;
    log->recent_m[revision % CHANGES_KEPT] = area_m;
    log->ever_m = revision == 0 ? area_m : area_enclose(log->ever_m, area_m);
    log->revision = revision + 1;
}

void change_log_add(change_log *log, scarp_area area_m) {
    SDL_LockMutex(log->lock);
    append(log, area_m);
    SDL_UnlockMutex(log->lock);
}

void change_log_follow(change_log *log, const scarp_source *source) {
    if (!source->changed) {
        return;
    }
    SDL_LockMutex(log->lock);
    scarp_area area_m;
    if (source->changed(source->user, &log->followed_revision, &area_m)) {
        append(log, area_m);
    }
    SDL_UnlockMutex(log->lock);
}

bool change_log_read(change_log *log, uint64_t *revision, scarp_area *area_m) {
    if (*revision >= log->revision) {
        return false;
    }
    SDL_LockMutex(log->lock);
    uint64_t newest = log->revision;
    if (newest - *revision > CHANGES_KEPT) {
        *area_m = log->ever_m;
    } else {
        *area_m = log->recent_m[*revision % CHANGES_KEPT];
        for (uint64_t next = *revision + 1; next < newest; next++) {
            *area_m = area_enclose(*area_m, log->recent_m[next % CHANGES_KEPT]);
        }
    }
    *revision = newest;
    SDL_UnlockMutex(log->lock);
    return true;
}
