#include "world/terrain_internal.h"

#include "base/box.h"
#include "base/status.h"
#include "world/edits/compositing.h"

#include <stdlib.h>

enum { DETAIL_LIMIT = 10 };

void terrain_add_edits(scarp_terrain *terrain, int first_layer, int level, scarp_box box,
                       float *heights_m) {
    if (terrain->changes.revision == 0) {
        return; // Never edited.
    }
    for (int64_t z = box.min.z; z < box.max.z; z += COMPOSITE_BLOCK) {
        for (int64_t x = box.min.x; x < box.max.x; x += COMPOSITE_BLOCK) {
            scarp_box block = {{x, z}, {x + COMPOSITE_BLOCK, z + COMPOSITE_BLOCK}};
            pthread_mutex_lock(&terrain->tiles_lock);
            composite_edits(&terrain->tiles, first_layer, level, box_intersect(block, box), box,
                            heights_m);
            pthread_mutex_unlock(&terrain->tiles_lock);
        }
    }
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    scarp_terrain *terrain = user;
    terrain->ground.fill(terrain->ground.user, level, box, texels);
    terrain_add_edits(terrain, DATA_LAYER, level, box, texels);
}

static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    scarp_terrain *terrain = user;
    if (!terrain->ground.range(terrain->ground.user, level, box, found)) {
        return false;
    }
    if (found->min_m <= found->max_m) {
        pthread_mutex_lock(&terrain->tiles_lock);
        composite_range(&terrain->tiles, level, box, found);
        pthread_mutex_unlock(&terrain->tiles_lock);
    }
    if (level == terrain->source.finest_level) {
        found->error_m = 0;
    }
    return true;
}

static void prefetch(void *user, int level, scarp_box box) {
    const scarp_source *ground = &((const scarp_terrain *)user)->ground;
    ground->prefetch(ground->user, level, box);
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    const scarp_source *ground = &((const scarp_terrain *)user)->ground;
    return ground->request(ground->user, level, box, error);
}

static void cancel(void *user, int level, scarp_box box) {
    const scarp_source *ground = &((const scarp_terrain *)user)->ground;
    ground->cancel(ground->user, level, box);
}

static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    scarp_terrain *terrain = user;
    change_log_follow(&terrain->changes, &terrain->ground);
    return change_log_read(&terrain->changes, revision, areas_m, capacity);
}

static bool changed(void *user, uint64_t *revision, scarp_area *area_m) {
    return changed_areas(user, revision, area_m, 1) > 0;
}

/// Returns false if memory runs out.
static bool stack_sources(scarp_terrain *terrain, const scarp_terrain_desc *desc) {
    const synthesis_kernels *kernels = synthesis_simd() ? synthesis_simd() : synthesis_scalar();
    scarp_source base;
    terrain->features.source = desc->features ? *desc->features : (scarp_feature_source){0};
    if (desc->base) {
        base = *desc->base;
        base.spacing_m = scarp_source_spacing_m(&base, 0);
        terrain->identity = (terrain_identity){base.cols, base.rows, .spacing_m = base.spacing_m};
    } else {
        terrain->world = land_make(desc->seed, kernels);
        base = land_source(&terrain->world);
        terrain->identity =
            (terrain_identity){0, 0, base.spacing_m, desc->world == 2 ? 2 : 1, desc->seed};
    }
    if (terrain->identity.world_version == 2) {
        if (!drainage_init(&terrain->rivers, &terrain->world)) {
            return false;
        }
        base = drainage_source(&terrain->rivers);
        terrain->features.source = drainage_features(&terrain->rivers);
    }
    terrain->ground = base;
    terrain->features.base = base;
    terrain->features.ground = &terrain->ground;
    if (desc->detail > 0 || !desc->base) {
        terrain->fine_detail = detail_make(&base, desc->seed, desc->detail, kernels);
        terrain->fine_detail.features = terrain_has_features(terrain) ? &terrain->features : NULL;
        terrain->ground = detail_source(&terrain->fine_detail);
    }
    terrain->source = terrain->ground;
    terrain->source.user = terrain;
    terrain->source.fill = fill;
    terrain->source.range = base.range ? range : NULL;
    terrain->source.prefetch = base.prefetch ? prefetch : NULL;
    terrain->source.changed = changed;
    terrain->cover = terrain_cover_source(terrain);
    terrain->source.cover = &terrain->cover;
    terrain->source.changed_areas = changed_areas;
    terrain->source.request = terrain->ground.request ? request : NULL;
    terrain->source.cancel = base.cancel ? cancel : NULL;
    terrain->features.cover.world_key =
        terrain->identity.world_version == 2 ? 2 * desc->seed + 1 : 0;
    return true;
}

scarp_terrain *scarp_terrain_create(const scarp_terrain_desc *desc, scarp_error *error) {
    const scarp_terrain_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!(desc->detail >= 0 && desc->detail <= DETAIL_LIMIT)) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_terrain_desc.detail must be from 0 to 10");
        return NULL;
    }
    if (desc->world < 0 || desc->world > 2 || (desc->world == 2 && !desc->base && desc->features)) {
        fail(error, SCARP_BAD_ARGUMENT,
             "scarp_terrain_desc.world must be 1 or 2, and 2 has its own features");
        return NULL;
    }
    if (desc->base &&
        source_check(desc->base, "scarp_terrain_desc.base", INT32_MAX, error) != SCARP_OK) {
        return NULL;
    }
    scarp_terrain *terrain = calloc(1, sizeof *terrain);
    if (terrain) {
        pthread_mutex_init(&terrain->editing_lock, NULL);
        pthread_mutex_init(&terrain->tiles_lock, NULL);
        pthread_mutex_init(&terrain->features.lock, NULL);
        pthread_mutex_init(&terrain->changes.lock, NULL);
        pthread_mutex_init(&terrain->cover_changes.lock, NULL);
    }
    if (!terrain || !query_cache_init(&terrain->cache, &terrain->source, desc->query_cache_bytes) ||
        !stack_sources(terrain, desc)) {
        scarp_terrain_destroy(terrain);
        fail(error, SCARP_NO_MEMORY, "out of memory for a terrain");
        return NULL;
    }
    terrain->sea_m = desc->base ? NAN : 0;
    if (terrain_load_baked_decals(terrain, error) != SCARP_OK) {
        scarp_terrain_destroy(terrain);
        return NULL;
    }
    if (desc->find_lakes && desc->base && desc->base->cols > 0 && !desc->base->request) {
        terrain->lakes = flat_lakes_find(desc->base);
        if (!terrain->lakes) {
            scarp_terrain_destroy(terrain);
            fail(error, SCARP_NO_MEMORY, "out of memory to search for lakes");
            return NULL;
        }
    }
    return terrain;
}

void scarp_terrain_destroy(scarp_terrain *terrain) {
    if (!terrain) {
        return;
    }
    edit_history_free(&terrain->history);
    edit_tiles_free(&terrain->tiles);
    decals_free(&terrain->decals);
    pthread_mutex_destroy(&terrain->editing_lock);
    pthread_mutex_destroy(&terrain->tiles_lock);
    pthread_mutex_destroy(&terrain->features.lock);
    pthread_mutex_destroy(&terrain->changes.lock);
    pthread_mutex_destroy(&terrain->cover_changes.lock);
    query_cache_free(&terrain->cache);
    drainage_free(&terrain->rivers);
    free(terrain->lakes);
    free(terrain);
}

const scarp_source *scarp_terrain_source(const scarp_terrain *terrain) {
    return &terrain->source;
}

const scarp_feature_source *scarp_terrain_features(const scarp_terrain *terrain) {
    return terrain_has_features(terrain) ? &terrain->features.source : NULL;
}
