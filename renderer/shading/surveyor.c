#include "shading/surveyor.h"

#include "base/cover_source.h"

#include <stdlib.h>

enum { SURVEY_TEXELS = 64 };

static int compare_heights(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

// An endless source is judged by some 100 km around its origin.
static scarp_box survey_box(const scarp_source *heights, int *number) {
    for (*number = 0;; ++*number) {
        scarp_box box = scarp_source_extent(heights, *number);
        if (box_width(box) <= SURVEY_TEXELS && box_height(box) <= SURVEY_TEXELS) {
            return box;
        }
        bool is_wide = scarp_source_spacing_m(heights, *number).x > 1000;
        if (*number == COARSEST_LEVEL || (heights->cols == 0 && is_wide)) {
            return box_intersect(box, box_grow((scarp_box){0}, SURVEY_TEXELS / 2));
        }
    }
}

bool surveyor_init(surveyor *self, job_system *jobs, const scarp_source *heights) {
    *self = (surveyor){.is_due = true};
    self->box = survey_box(heights, &self->level);
    self->workers = stream_workers_create(
        &(stream_desc){heights, true, jobs, box_area(self->box), .coarsest_level = self->level},
        NULL);
    return self->workers != NULL;
}

void surveyor_free(surveyor *self) {
    stream_workers_destroy(self->workers);
}

// The lowest height that a hundredth of the ground shares, and more of it than lies below.
static double lowest_flat_m(const float *sorted_m, size_t count) {
    for (size_t first = 0; 2 * first + count / 100 + 1 < count; first++) {
        if (sorted_m[first] == sorted_m[2 * first + count / 100 + 1]) {
            return sorted_m[first];
        }
    }
    return NAN;
}

/// The order of the heights does not matter, and is not kept.
static terrain_survey summarise(float *heights_m, int total) {
    size_t count = 0;
    for (int i = 0; i < total; i++) {
        if (isfinite(heights_m[i])) {
            heights_m[count++] = heights_m[i];
        }
    }
    terrain_survey found = {.with_data = (int)count, .without_data = total - (int)count};
    if (count > 0) {
        qsort(heights_m, count, sizeof *heights_m, compare_heights);
        found.low_m = heights_m[0];
        found.high_m = heights_m[count - 1];
        found.flat_m = lowest_flat_m(heights_m, count);
        found.has_flat = !isnan(found.flat_m);
        found.median_m = heights_m[count / 2];
    }
    return found;
}

/// Made once, since every change has all the materials baked again.
static void estimate(terrain_survey *found, const clipmap *map) {
    int top = clipmap_coarsest(map);
    if (top >= 0 && found->with_data == 0) {
        double low_m = map->levels[top].heights.min_m;
        double high_m = map->levels[top].heights.max_m;
        if (low_m <= high_m) {
            *found = (terrain_survey){low_m, high_m, low_m + (high_m - low_m) / 3, .with_data = 1};
        }
    }
}

// Whether the source may have filled some of the survey's voids. Once there is any data, only the
// coarsest level is watched, since finer ones get strips all the time.
static bool is_stale(const terrain_survey *heights, const clipmap *map) {
    for (int i = map->level_count - 1; i >= 0 && heights->without_data > 0; i--) {
        const level *lv = &map->levels[i];
        if (lv->fresh_count > 0 || (lv->active && heights->with_data > 0)) {
            return lv->fresh_count > 0;
        }
    }
    return false;
}

static void start_read(surveyor *self) {
    scarp_bounds_desc window = scarp_bounds_defaults();
    window.size_texels = SURVEY_TEXELS;
    window.centre =
        (scarp_texel){self->box.min.x + SURVEY_TEXELS / 2, self->box.min.z + SURVEY_TEXELS / 2};
    scarp_bounds bounds = scarp_bounds_make(&window);
    self->is_reading = stream_workers_submit(self->workers, self->level, &bounds, self->box);
    self->is_due = false;
}

// Edits must not move the snow line, so a new survey counts only if it has more data.
static void end_read(surveyor *self, const piece *filled) {
    terrain_survey again = summarise(filled->texels, (int)box_area(self->box));
    if (!self->has_read || again.with_data > self->found.with_data) {
        self->found = again;
    }
    self->has_read = true;
    self->is_reading = false;
    stream_workers_release(self->workers, filled);
}

void surveyor_update(surveyor *self, const clipmap *map, bool wait) {
    self->is_due |= is_stale(&self->found, map);
    if (wait) {
        stream_workers_retry(self->workers);
    }
    do {
        const piece *filled = stream_workers_peek(self->workers);
        if (filled) {
            end_read(self, filled);
        }
        if (self->is_due && !self->is_reading) {
            start_read(self);
        }
        stream_workers_run(self->workers, wait);
    } while (wait && stream_workers_wait(self->workers));
    if (!self->has_read) {
        estimate(&self->found, map);
    }
    self->found.world_key = source_world_key(&map->source);
}
