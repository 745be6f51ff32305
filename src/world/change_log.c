#include "world/change_log.h"

#include "base/source_calls.h"
#include "world/height_boxes.h"

#include <math.h>

static void append(change_log *log, scarp_area area_m) {
    uint64_t revision = log->revision;
    log->recent_m[revision % CHANGES_KEPT] = area_m;
    log->ever_m = revision == 0 ? area_m : area_enclose(log->ever_m, area_m);
    log->revision = revision + 1;
}

void change_log_add(change_log *log, scarp_area area_m) {
    pthread_mutex_lock(&log->lock);
    append(log, area_m);
    pthread_mutex_unlock(&log->lock);
}

void change_log_follow(change_log *log, const scarp_source *source) {
    if (!source->changed && !source->changed_areas) {
        return;
    }
    pthread_mutex_lock(&log->lock);
    scarp_area areas_m[CHANGED_AREAS];
    int count = source_changed_areas(source, &log->followed_revision, areas_m, CHANGED_AREAS);
    for (int i = 0; i < count; i++) {
        append(log, areas_m[i]);
    }
    pthread_mutex_unlock(&log->lock);
}

static double square_m(scarp_area area_m) {
    return (area_m.max.x - area_m.min.x) * (area_m.max.z - area_m.min.z);
}

/// Merges the area with the one that it adds the least to, if that is nothing or there is no room.
/// Returns the new count.
static int add_area(scarp_area *areas_m, int count, int capacity, scarp_area area_m) {
    int best = 0;
    double least_m2 = INFINITY;
    for (int i = 0; i < count; i++) {
        double added_m2 =
            square_m(area_enclose(areas_m[i], area_m)) - square_m(areas_m[i]) - square_m(area_m);
        best = added_m2 < least_m2 ? i : best;
        least_m2 = fmin(added_m2, least_m2);
    }
    if (count < capacity && least_m2 > 0) {
        areas_m[count] = area_m;
        return count + 1;
    }
    areas_m[best] = area_enclose(areas_m[best], area_m);
    return count;
}

int change_log_read(change_log *log, uint64_t *revision, scarp_area *areas_m, int capacity) {
    if (*revision >= log->revision || capacity < 1) {
        return 0;
    }
    pthread_mutex_lock(&log->lock);
    uint64_t newest = log->revision;
    int count = 0;
    if (newest - *revision > CHANGES_KEPT) {
        areas_m[count++] = log->ever_m;
    } else {
        for (uint64_t next = *revision; next < newest; next++) {
            count = add_area(areas_m, count, capacity, log->recent_m[next % CHANGES_KEPT]);
        }
    }
    *revision = newest;
    pthread_mutex_unlock(&log->lock);
    return count;
}
