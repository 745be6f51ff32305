#include "dataset/import/drape.h"

#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/warp.h"
#include "dataset/raster/local_projection.h"
#include "dataset/raster/spool.h"

#include <stdlib.h>

typedef struct draped {
    raster picture;
    grid_map map;     ///< To the picture: at first from the heights, and then from the result.
    bool aligned;     ///< The picture only needs cropping.
    scarp_texel crop; ///< The first pixel that is kept, if it is aligned.
} draped;

static void release(void *state) {
    draped *drape = state;
    grid_map_close(&drape->map);
    raster_close(&drape->picture);
    free(drape);
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    draped *state = grid->state;
    return state->aligned
               ? raster_read_texels(&state->picture, box_shift(box, state->crop), texels, stride,
                                    error)
               : warp_read(&state->picture, &state->map, true, box, texels, stride, error);
}

static void stretch(raster *imagery, const raster *heights) {
    scarp_vec2 span = grid_span(heights->cols, heights->rows);
    imagery->frame = (imagery_frame){imagery->cols, imagery->rows, .step_samples = {1, 1}};
    if (imagery->cols != heights->cols || imagery->rows != heights->rows) {
        scarp_vec2 step = {span.x / (double)imagery->cols, span.z / (double)imagery->rows};
        imagery->frame.step_samples = step;
        imagery->frame.origin_samples = (scarp_vec2){step.x / 2, step.z / 2};
    }
    report_note(&imagery->reporter, "%s: %s no georeferencing, so stretching it over the terrain",
                imagery->path, imagery->georef.known ? "the heights have" : "it has");
}

/// Moves a picture in degrees by whole turns to the terrain: 247.5 east is 112.5 west.
static void match_longitudes(draped *state, scarp_vec2 span) {
    grid_map *map = &state->map;
    double col = grid_map_apply(map, (scarp_vec2){span.x / 2, span.z / 2}).x;
    double turns = round((col - (double)state->picture.cols / 2) / map->period_cols);
    if (isfinite(turns)) {
        map->to.transform[0] += turns * map->period_cols * map->to.transform[1];
    }
    map->wrap_cols = state->picture.cols;
}

/// The picture's pixels to a sample of the heights along `step`. The median passes over the poles
/// and the tear at 180 degrees.
static double median_density(const grid_map *map, scarp_vec2 span, scarp_vec2 step) {
    double densities[PROJECTION_NODES] = {0};
    size_t count = 0;
    for (int i = 0; i < PROJECTION_NODES; i++) {
        scarp_vec2 at = {projection_node_uv(i).x * span.x, projection_node_uv(i).z * span.z};
        scarp_vec2 from = grid_map_apply(map, at);
        scarp_vec2 to = grid_map_apply(map, (scarp_vec2){at.x + step.x, at.z + step.z});
        densities[count] = hypot(to.x - from.x, to.z - from.z);
        count += isfinite(densities[count]) != 0;
    }
    qsort(densities, count, sizeof *densities, compare_doubles);
    return densities[count / 2];
}

/// Sets `aligned`, and returns the pixels that lie around the terrain.
static scarp_box find_coverage(draped *state, scarp_vec2 span) {
    scarp_vec2 first = grid_map_apply(&state->map, (scarp_vec2){0});
    scarp_vec2 last = grid_map_apply(&state->map, span);
    scarp_box covered = {0};
    state->aligned = last.x > first.x && last.z > first.z;
    for (int i = 0; i < PROJECTION_NODES; i++) {
        scarp_vec2 uv = projection_node_uv(i);
        scarp_vec2 at = grid_map_apply(&state->map, (scarp_vec2){uv.x * span.x, uv.z * span.z});
        state->aligned &= hypot(at.x - first.x - uv.x * (last.x - first.x),
                                at.z - first.z - uv.z * (last.z - first.z)) < 0.1;
        if (!isnan(at.x)) {
            scarp_texel pixel = {texel_floor(at.x), texel_floor(at.z)};
            covered = box_enclose(covered, (scarp_box){pixel, {pixel.x + 2, pixel.z + 2}});
        }
    }
    return box_intersect(covered, (scarp_box){.max = {state->picture.cols, state->picture.rows}});
}

static scarp_status set_frame(raster *imagery, const raster *heights, scarp_error *error) {
    draped *state = imagery->state;
    scarp_vec2 span = grid_span(heights->cols, heights->rows);
    match_longitudes(state, span);
    scarp_box covered = find_coverage(state, span);
    if (box_is_empty(covered)) {
        return fail(error, SCARP_BAD_INPUT, "%s: by its georeferencing, it lies outside %s",
                    imagery->path, heights->path);
    }
    scarp_vec2 first = grid_map_apply(&state->map, (scarp_vec2){0});
    scarp_vec2 last = grid_map_apply(&state->map, span);
    scarp_vec2 pixels = {last.x - first.x, last.z - first.z};
    scarp_vec2 size = {(double)box_width(covered), (double)box_height(covered)};
    scarp_vec2 origin = {(double)covered.min.x - first.x, (double)covered.min.z - first.z};
    if (!state->aligned) {
        pixels = (scarp_vec2){
            fmax(ceil(span.x * median_density(&state->map, span, (scarp_vec2){1, 0})), 1),
            fmax(ceil(span.z * median_density(&state->map, span, (scarp_vec2){0, 1})), 1)};
        size = (scarp_vec2){pixels.x + 1, pixels.z + 1};
        origin = (scarp_vec2){0};
    }
    scarp_vec2 step = {span.x / pixels.x, span.z / pixels.z};
    georef_resample(&state->map.from, (scarp_vec2){0}, step);
    state->crop = covered.min;
    imagery->by_rows = state->aligned && state->picture.by_rows;
    scarp_status status = raster_set_size(imagery, size.x, size.z, error);
    imagery->frame =
        (imagery_frame){imagery->cols, imagery->rows, {origin.x * step.x, origin.z * step.z}, step};
    // Resampling reads small squares.
    return status == SCARP_OK && !state->aligned && state->picture.by_rows
               ? spool_raster(&state->picture, error)
               : status;
}

scarp_status drape(raster *imagery, const raster *heights, scarp_error *error) {
    if (!imagery->georef.known || !heights->georef.known) {
        stretch(imagery, heights);
        return SCARP_OK;
    }
    draped *state = calloc(1, sizeof *state);
    if (!state) {
        return fail_memory(error, imagery->path);
    }
    state->picture = *imagery;
    scarp_status status =
        raster_begin(imagery, state->picture.path, &state->picture.reporter, error);
    imagery->state = state;
    imagery->release = release;
    imagery->read = read_box;
    imagery->colour = true;
    if (status == SCARP_OK &&
        !grid_map_open(&state->map, &heights->georef, &state->picture.georef, 0)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its coordinate system cannot be converted to that of %s", imagery->path,
                    heights->path);
    }
    return status == SCARP_OK ? set_frame(imagery, heights, error) : status;
}
