#include "dataset/remote/remote_source.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/source_limits.h"
#include "base/status.h"
#include "dataset/grid/stats.h"
#include "dataset/import/georeference.h"
#include "dataset/remote/mercator.h"

enum {
    /// Only the corners of a block of imagery are projected.
    BLOCK_TEXELS = 128,
    SURVEY_SIDE = 128,
};

/// A given start is rounded to this, so that nearby ones share a grid, and so their edits.
static const double ORIGIN_STEP_DEG = 0.1;

/// The coarsest zoom that is about as fine as the level, or finer.
static int zoom_of(const remote_source *remote, int level) {
    const remote_layer *layer = remote->layer;
    const tile_pyramid *pyramid = layer->pyramid;
    double wanted_px = 0.75 * ldexp((double)pyramid->size_px[layer->finest_zoom].x, -level);
    int zoom = layer->finest_zoom;
    while (zoom > remote->coarsest_zoom && (double)pyramid->size_px[zoom - 1].x >= wanted_px) {
        zoom--;
    }
    return zoom;
}

static scarp_vec2 heights_uv(const remote_source *heights, scarp_vec2 at_m) {
    return (scarp_vec2){heights->origin_uv.x + at_m.x / heights->size_m.x,
                        heights->origin_uv.z + at_m.z / heights->size_m.z};
}

static scarp_vec2 uv_of(const remote_source *remote, scarp_vec2 at_m) {
    scarp_degrees place;
    if (!remote->to_degrees) {
        return heights_uv(remote, at_m);
    }
    return remote->to_degrees(remote->terrain, at_m, &place) ? remote_layer_uv(remote->layer, place)
                                                             : (scarp_vec2){NAN, NAN};
}

/// False where there is no data.
static bool grid_of(const remote_source *remote, int level, scarp_box box, sample_grid *grid) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(&remote->source, level);
    *grid = (sample_grid){zoom_of(remote, level), box_width(box), box_height(box),
                          .is_for_drawing = true};
    bool is_known = level <= remote->last_level;
    for (int i = 0; is_known && i < 4; i++) {
        scarp_vec2 *uv = &grid->corners_uv[i];
        *uv =
            uv_of(remote, (scarp_vec2){(double)(i % 2 ? box.max.x - 1 : box.min.x) * spacing_m.x,
                                       (double)(i / 2 ? box.max.z - 1 : box.min.z) * spacing_m.z});
        if (remote->to_degrees && remote->layer->pyramid->wraps) {
            uv->x = grid->corners_uv[0].x + remainder(uv->x - grid->corners_uv[0].x, 1);
        }
        is_known = isfinite(uv->x + uv->z);
    }
    return is_known;
}

/// Steps through the blocks of `box`, starting from an empty one. Heights are a single block.
static bool next_block(const remote_source *remote, scarp_box box, scarp_box *block) {
    int64_t side = remote->to_degrees ? BLOCK_TEXELS : TEXEL_LIMIT;
    scarp_texel at = box_is_empty(*block)       ? box.min
                     : block->max.x < box.max.x ? (scarp_texel){block->max.x, block->min.z}
                                                : (scarp_texel){box.min.x, block->max.z};
    *block = box_intersect(box, (scarp_box){at, {at.x + side, at.z + side}});
    return !box_is_empty(*block);
}

static void warn_once(remote_source *remote, const scarp_error *failure) {
    if (!atomic_exchange(&remote->has_warned, true)) {
        report_note(&remote->reporter, "warning: %s; coarser tiles stand in for those that fail",
                    failure->message);
    }
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    remote_source *remote = user;
    ptrdiff_t stride = box_width(box);
    for (scarp_box block = {0}; next_block(remote, box, &block);) {
        void *first =
            (uint32_t *)texels + (block.min.z - box.min.z) * stride + (block.min.x - box.min.x);
        sample_grid grid;
        scarp_error failure;
        if (!grid_of(remote, level, block, &grid)) {
            sampler_clear(remote->layer->pyramid, grid.cols, grid.rows, first, stride);
        } else if (sampler_read(remote->layer->loader, &grid, first, stride, &failure)) {
            warn_once(remote, &failure);
        }
    }
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    remote_source *remote = user;
    scarp_readiness worst = SCARP_READY;
    scarp_error failure = {0};
    for (scarp_box block = {0}; next_block(remote, box, &block);) {
        sample_grid grid;
        if (grid_of(remote, level, block, &grid)) {
            scarp_readiness readiness = sampler_request(remote->layer->loader, &grid, &failure);
            worst = readiness > worst ? readiness : worst;
        }
    }
    if (worst == SCARP_FAILED) {
        warn_once(remote, &failure);
        fail(error, failure.status, "%s", failure.message);
    }
    return worst;
}

static void cancel(void *user, int level, scarp_box box) {
    const remote_source *remote = user;
    for (scarp_box block = {0}; next_block(remote, box, &block);) {
        sample_grid grid;
        if (grid_of(remote, level, block, &grid)) {
            sampler_cancel(remote->layer->loader, &grid);
        }
    }
}

/// Levels coarser than the coarsest zoom are thinned from it. That is unbounded only if all of that
/// zoom fits in memory at once.
static int find_last_level(const remote_layer *layer, const scarp_reporter *reporter) {
    const tile_pyramid *pyramid = layer->pyramid;
    scarp_area bounds = pyramid->bounds_uv;
    double tiles = ldexp(1, pyramid->min_zoom);
    if (!pyramid->wraps || ceil(tiles * (bounds.max.x - bounds.min.x) + 1) *
                                   ceil(tiles * (bounds.max.z - bounds.min.z) + 1) <=
                               0.75 * tile_loader_capacity(layer->loader)) {
        return COARSEST_LEVEL;
    }
    if (pyramid->min_zoom > 8) {
        report_note(reporter,
                    "%s: it has no zoom below %d, so it cannot be seen from afar; `south_west, "
                    "north_east` reads a "
                    "region whole",
                    layer->name, pyramid->min_zoom);
    }
    return layer->finest_zoom - pyramid->min_zoom + 1;
}

static scarp_status open_layer(remote_source *remote, const char *path, bool imagery,
                               const scarp_dataset_desc *desc, scarp_error *error) {
    scarp_status status =
        remote_layer_open(&remote->layer, path, imagery, REMOTE_STREAMED, desc, error);
    if (remote->layer) {
        remote->source = (scarp_source){fill, remote, .request = request, .cancel = cancel};
        remote->reporter = desc->reporter;
        remote->coarsest_zoom = remote->layer->pyramid->min_zoom;
        remote->last_level = find_last_level(remote->layer, &desc->reporter);
    }
    return status;
}

/// The origin is a pixel's centre, so that level 0 is the finest zoom itself.
static void place_on_earth(remote_source *heights, bool is_given, terrain_metadata *metadata) {
    const remote_layer *layer = heights->layer;
    scarp_degrees origin = layer->pictures.anchor;
    if (is_given) {
        origin = (scarp_degrees){round(origin.latitude_deg / ORIGIN_STEP_DEG) * ORIGIN_STEP_DEG,
                                 round(origin.longitude_deg / ORIGIN_STEP_DEG) * ORIGIN_STEP_DEG};
    }
    double side_px = (double)layer->pyramid->size_px[layer->finest_zoom].x;
    scarp_vec2 uv = mercator_uv(origin);
    heights->origin_uv = (scarp_vec2){(floor(uv.x * side_px) + 0.5) / side_px,
                                      (floor(uv.z * side_px) + 0.5) / side_px};
    heights->size_m = mercator_size_m(origin.latitude_deg);
    *metadata = (terrain_metadata){
        .info.spacing_m = {heights->size_m.x / side_px, heights->size_m.z / side_px},
        .has_degrees = true};
}

static scarp_status survey(const remote_layer *layer, scarp_dataset_info *info,
                           scarp_error *error) {
    const tile_pyramid *pyramid = layer->pyramid;
    sample_grid grid = sample_grid_over(0, pyramid->bounds_uv, SURVEY_SIDE, SURVEY_SIDE);
    if (pyramid->wraps) {
        tile_id tile = layer->pictures.survey_tile;
        int64_t side = pyramid->tile_px;
        scarp_box pixels = {{tile.col * side, tile.row * side},
                            {(tile.col + 1) * side, (tile.row + 1) * side}};
        // Its rim would be interpolated from the next tiles.
        grid = sample_grid_of_pixels(pyramid, tile.zoom, box_grow(pixels, side > 8 ? -3 : 0));
        grid.cols = grid.rows = SURVEY_SIDE;
    }
    float heights_m[SURVEY_SIDE * SURVEY_SIDE];
    scarp_status status = sampler_read(layer->loader, &grid, heights_m, SURVEY_SIDE, error);
    scarp_dataset_info found = EMPTY_STATS;
    stats_add_heights(heights_m, (int64_t)SURVEY_SIDE * SURVEY_SIDE, &found);
    info->min_m = isfinite(found.min_m) ? found.min_m : 0;
    info->max_m = isfinite(found.max_m) ? found.max_m : 0;
    info->nodata_count = llround((double)found.nodata_count / (SURVEY_SIDE * SURVEY_SIDE) *
                                 (double)info->cols * (double)info->rows);
    info->is_estimate = true;
    return status;
}

scarp_status remote_heights_open(remote_source *heights, const scarp_dataset_desc *desc,
                                 terrain_metadata *metadata, scarp_error *error) {
    scarp_status status = open_layer(heights, desc->paths[0], false, desc, error);
    const remote_layer *layer = heights->layer;
    if (!layer) {
        return status;
    }
    scarp_dataset_info *info = &metadata->info;
    if (layer->pyramid->wraps) {
        place_on_earth(heights, desc->has_start, metadata);
    } else {
        *metadata = layer->raster.metadata;
        heights->origin_uv = (scarp_vec2){0.5 / (double)info->cols, 0.5 / (double)info->rows};
    }
    scarp_texel size_px = layer->pyramid->size_px[layer->finest_zoom];
    info->spacing_m = heights->source.spacing_m = requested_spacing(desc, info->spacing_m);
    heights->size_m =
        (scarp_vec2){(double)size_px.x * info->spacing_m.x, (double)size_px.z * info->spacing_m.z};
    heights->source.cols = info->cols;
    heights->source.rows = info->rows;
    status = survey(layer, info, error);
    if (info->nodata_count > 0) {
        heights->coarsest_zoom = overviews_coarsest_with_coasts(&layer->raster);
    }
    return status;
}

/// The metres of ground to a pixel of the finest zoom, along a step of one metre.
static double pixel_length_m(const remote_source *imagery, scarp_vec2 at_m, scarp_vec2 step_m) {
    scarp_texel size_px = imagery->layer->pyramid->size_px[imagery->layer->finest_zoom];
    scarp_vec2 from = uv_of(imagery, at_m);
    scarp_vec2 to = uv_of(imagery, (scarp_vec2){at_m.x + step_m.x, at_m.z + step_m.z});
    return 1 / hypot(remainder(to.x - from.x, 1) * (double)size_px.x,
                     (to.z - from.z) * (double)size_px.z);
}

scarp_status remote_imagery_open(remote_source *imagery, const scarp_dataset_desc *desc,
                                 const scarp_source *heights, degrees_finder *to_degrees,
                                 const void *terrain, scarp_error *error) {
    scarp_vec2 size_m = {(double)max_i64(heights->cols - 1, 0) * heights->spacing_m.x,
                         (double)max_i64(heights->rows - 1, 0) * heights->spacing_m.z};
    scarp_vec2 middle_m = {size_m.x / 2, size_m.z / 2};
    scarp_dataset_desc at_start = *desc;
    scarp_degrees middle;
    char name[URL_NAME_LIMIT];
    url_redact(desc->imagery_path, name, sizeof name);
    if (!to_degrees(terrain, middle_m, &middle)) {
        return fail(error, SCARP_BAD_INPUT, "%s: it needs a terrain that is georeferenced", name);
    }
    at_start.start = desc->has_start ? desc->start : middle;
    at_start.has_start = true;
    scarp_status status = open_layer(imagery, desc->imagery_path, true, &at_start, error);
    if (!imagery->layer) {
        return status;
    }
    imagery->to_degrees = to_degrees;
    imagery->terrain = terrain;
    scarp_source *source = &imagery->source;
    source->spacing_m = (scarp_vec2){pixel_length_m(imagery, middle_m, (scarp_vec2){1, 0}),
                                     pixel_length_m(imagery, middle_m, (scarp_vec2){0, 1})};
    if (!(source->spacing_m.x + source->spacing_m.z < 1e9 &&
          fmin(source->spacing_m.x, source->spacing_m.z) > 1e-4)) {
        return fail(error, SCARP_BAD_INPUT, "%s: it is not georeferenced, or lies far away", name);
    }
    if (heights->cols > 0) {
        source->cols = texel_ceil(size_m.x / source->spacing_m.x) + 1;
        source->rows = texel_ceil(size_m.z / source->spacing_m.z) + 1;
    }
    return SCARP_OK;
}

void remote_source_close(remote_source *remote) {
    remote_layer_close(remote->layer);
}

scarp_status remote_heights_read(const remote_source *heights, scarp_box box, float *heights_m,
                                 ptrdiff_t stride, scarp_error *error) {
    sample_grid grid;
    grid_of(heights, 0, box, &grid);
    grid.is_for_drawing = false;
    return sampler_read(heights->layer->loader, &grid, heights_m, stride, error);
}

static tile_state find_tile(const remote_layer *layer, int zoom, scarp_vec2 uv,
                            scarp_error *error) {
    const void *texels = NULL;
    tile_state state = tile_loader_acquire(layer->loader, tile_at(zoom, uv), &texels, error);
    tile_loader_release(layer->loader, texels);
    return state;
}

scarp_status remote_heights_sample(const remote_source *heights, scarp_vec2 at_m, double *height_m,
                                   scarp_error *error) {
    const remote_layer *layer = heights->layer;
    scarp_vec2 uv = heights_uv(heights, at_m);
    *height_m = NAN;
    if (!(isfinite(uv.x) && uv.z >= 0 && uv.z <= 1)) {
        return SCARP_OK;
    }
    scarp_error failure = {0};
    int zoom = layer->finest_zoom;
    while (zoom < layer->pyramid->max_zoom &&
           find_tile(layer, zoom + 1, uv, &failure) == TILE_READY) {
        zoom++;
    }
    while (failure.status == SCARP_OK && zoom > layer->pyramid->min_zoom &&
           find_tile(layer, zoom, uv, &failure) == TILE_ABSENT) {
        zoom--;
    }
    if (failure.status != SCARP_OK) {
        return fail(error, failure.status, "%s", failure.message);
    }
    float sample_m = NAN;
    sample_grid point = sample_grid_over(zoom, (scarp_area){uv, uv}, 1, 1);
    scarp_status status = sampler_read(layer->loader, &point, &sample_m, 1, error);
    *height_m = sample_m;
    return status;
}

bool remote_heights_to_degrees(const remote_source *heights, scarp_vec2 at_m,
                               scarp_degrees *place) {
    *place = mercator_degrees(heights_uv(heights, at_m));
    return isfinite(place->latitude_deg + place->longitude_deg);
}

bool remote_heights_from_degrees(const remote_source *heights, scarp_degrees place,
                                 scarp_vec2 *at_m) {
    scarp_vec2 uv = mercator_uv(place);
    *at_m = (scarp_vec2){remainder(uv.x - heights->origin_uv.x, 1) * heights->size_m.x,
                         (uv.z - heights->origin_uv.z) * heights->size_m.z};
    return isfinite(at_m->x) && fabs(place.latitude_deg) < 90 && uv.z >= 0 && uv.z <= 1;
}
