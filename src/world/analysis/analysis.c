// Viewsheds and hours of sun as sources, from scarp/analysis.h.
#include "base/box.h"
#include "base/source_calls.h"
#include "base/source_limits.h"
#include "base/status.h"
#include "world/analysis/read_cache.h"
#include "world/analysis/sun_hours.h"
#include "world/analysis/viewshed.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct scarp_analysis {
    scarp_source source;
    const scarp_source *heights;
    read_cache cache;
    pthread_mutex_t lock; ///< Guards all that follows.
    scarp_analysis_desc desc;
    uint64_t revision, heights_revision;
};

/// An edit can hide or shade ground at any distance. Call it under the lock.
static void follow_edits(scarp_analysis *analysis) {
    if (source_changed_areas(analysis->heights, &analysis->heights_revision, &(scarp_area){0}, 1)) {
        analysis->revision++;
        read_cache_clear(&analysis->cache);
    }
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    scarp_analysis *analysis = user;
    pthread_mutex_lock(&analysis->lock);
    follow_edits(analysis);
    scarp_analysis_desc desc = analysis->desc;
    pthread_mutex_unlock(&analysis->lock);
    if (desc.kind == SCARP_ANALYSIS_SUN_HOURS) {
        sun_hours_fill(&desc, level, box, texels);
    } else {
        memset(texels, 0, (size_t)box_area(box) * sizeof(float));
        viewshed_fill(&desc.observer, &(sweep_target){level, box, texels});
    }
}

static bool changed(void *user, uint64_t *revision, scarp_area *area_m) {
    scarp_analysis *analysis = user;
    pthread_mutex_lock(&analysis->lock);
    follow_edits(analysis);
    bool has_changed = *revision != analysis->revision;
    *revision = analysis->revision;
    pthread_mutex_unlock(&analysis->lock);
    *area_m = (scarp_area){{-1e15, -1e15}, {1e15, 1e15}};
    return has_changed;
}

void scarp_analysis_change(scarp_analysis *analysis, const scarp_analysis_desc *desc) {
    pthread_mutex_lock(&analysis->lock);
    analysis->revision += analysis->desc.observer.heights != NULL;
    analysis->desc = *desc;
    analysis->desc.observer.heights =
        sweep_cells(analysis->heights) == AMPLE_CELLS ? analysis->heights : &analysis->cache.source;
    analysis->desc.observer.no_wait = false;
    pthread_mutex_unlock(&analysis->lock);
}

scarp_analysis *scarp_analysis_create(const scarp_analysis_desc *desc, scarp_error *error) {
    const scarp_source *heights = desc ? desc->observer.heights : NULL;
    if (!heights) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_analysis_desc.observer.heights is NULL");
        return NULL;
    }
    if (source_check(heights, "scarp_analysis_desc.observer.heights", INT32_MAX, error)) {
        return NULL;
    }
    scarp_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis) {
        fail(error, SCARP_NO_MEMORY, "out of memory for an analysis");
        return NULL;
    }
    analysis->source = (scarp_source){fill,
                                      analysis,
                                      heights->spacing_m,
                                      .cols = heights->cols,
                                      .rows = heights->rows,
                                      .changed = changed};
    analysis->heights = heights;
    read_cache_init(&analysis->cache, heights);
    pthread_mutex_init(&analysis->lock, NULL);
    scarp_analysis_change(analysis, desc);
    return analysis;
}

void scarp_analysis_destroy(scarp_analysis *analysis) {
    if (analysis) {
        read_cache_free(&analysis->cache);
        pthread_mutex_destroy(&analysis->lock);
        free(analysis);
    }
}

const scarp_source *scarp_analysis_source(const scarp_analysis *analysis) {
    return &analysis->source;
}
