#include "dataset/import/drape.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/import/crs.h"
#include "dataset/import/georeference.h"
#include "dataset/raster/reporter.h"
#include "dataset/raster/spool.h"

#include <stdlib.h>
#include <string.h>

/// The chart is followed exactly at the corners of squares of this side, and linearly within.
enum { SQUARE_SIDE = 64 };

typedef struct draped {
    raster picture;
    bool aligned;            ///< The picture only needs cropping.
    scarp_texel crop;        ///< The first pixel that is kept, if it is aligned.
    local_projection pixels; ///< Where each place on the terrain is in the picture.
} draped;

static void release(void *state) {
    raster_close(&((draped *)state)->picture);
    free(state);
}

static scarp_vec2 mix(scarp_vec2 a, scarp_vec2 b, double share) {
    return (scarp_vec2){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share};
}

/// The pixels that interpolating anywhere among `points` reads.
static scarp_box pixels_around(const raster *picture, const scarp_vec2 *points, int count) {
    scarp_box box = {0};
    for (int i = 0; i < count; i++) {
        scarp_texel at = {texel_floor(points[i].x), texel_floor(points[i].z)};
        box = box_enclose(box, (scarp_box){at, {at.x + 2, at.z + 2}});
    }
    return box_intersect(box, (scarp_box){.max = {picture->cols, picture->rows}});
}

static void interpolate(const uint8_t *pixels, scarp_box held, scarp_vec2 at, uint8_t out[4]) {
    scarp_texel first = {texel_floor(at.x), texel_floor(at.z)};
    double sum[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        scarp_texel pixel = {first.x + corner % 2, first.z + corner / 2};
        if (box_holds(held, pixel.x, pixel.z)) {
            const uint8_t *rgba =
                pixels + 4 * ((pixel.z - held.min.z) * box_width(held) + pixel.x - held.min.x);
            double weight =
                (1 - fabs(at.x - (double)pixel.x)) * (1 - fabs(at.z - (double)pixel.z)) * rgba[3];
            for (int c = 0; c < 4; c++) {
                sum[c] += weight * (c < 3 ? rgba[c] : 1);
            }
        }
    }
    for (int c = 0; c < 4; c++) {
        out[c] = (uint8_t)lrint(c < 3 && sum[3] > 0 ? sum[c] / sum[3] : sum[c]);
    }
}

static scarp_status resample_square(const raster *grid, scarp_texel square, scarp_box part,
                                    uint8_t *texels, ptrdiff_t stride, scarp_error *error) {
    const draped *state = grid->state;
    scarp_vec2 span = grid_span(grid->cols, grid->rows);
    scarp_vec2 size = {fmin(SQUARE_SIDE, span.x), fmin(SQUARE_SIDE, span.z)};
    scarp_vec2 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = projection_forward(
            &state->pixels, (scarp_vec2){((double)square.x + (i % 2 ? size.x : 0)) / span.x,
                                         ((double)square.z + (i / 2 ? size.z : 0)) / span.z});
    }
    scarp_box held = pixels_around(&state->picture, corners, 4);
    // A square that is spread this far lies across a tear in the projection.
    if (box_area(held) > (int64_t)256 * SQUARE_SIDE * SQUARE_SIDE) {
        held = (scarp_box){0};
    }
    uint8_t *pixels = malloc(4 * (size_t)box_area(held) + 1);
    scarp_status status = pixels ? SCARP_OK : fail_memory(error, grid->path);
    if (pixels && !box_is_empty(held)) {
        status = raster_read_texels(&state->picture, held, pixels, box_width(held), error);
    }
    for (int64_t z = 0; pixels && status == SCARP_OK && z < box_height(part); z++) {
        double down = (double)(part.min.z + z - square.z) / size.z;
        scarp_vec2 west = mix(corners[0], corners[2], down);
        scarp_vec2 east = mix(corners[1], corners[3], down);
        for (int64_t x = 0; x < box_width(part); x++) {
            interpolate(pixels, held, mix(west, east, (double)(part.min.x + x - square.x) / size.x),
                        texels + 4 * (z * stride + x));
        }
    }
    free(pixels);
    return status;
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const draped *state = grid->state;
    if (state->aligned) {
        return raster_read_texels(&state->picture, box_shift(box, state->crop), texels, stride,
                                  error);
    }
    scarp_status status = SCARP_OK;
    for (int64_t z = box.min.z - box.min.z % SQUARE_SIDE; z < box.max.z; z += SQUARE_SIDE) {
        for (int64_t x = box.min.x - box.min.x % SQUARE_SIDE; status == SCARP_OK && x < box.max.x;
             x += SQUARE_SIDE) {
            scarp_box part =
                box_intersect(box, (scarp_box){{x, z}, {x + SQUARE_SIDE, z + SQUARE_SIDE}});
            uint8_t *first = (uint8_t *)texels +
                             4 * ((part.min.z - box.min.z) * stride + part.min.x - box.min.x);
            status = resample_square(grid, (scarp_texel){x, z}, part, first, stride, error);
        }
    }
    return status;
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

static bool chart_pixels(draped *state, const raster *heights) {
    const georef *place = &state->picture.georef;
    scarp_vec2 *nodes = state->pixels.nodes;
    scarp_vec2 span = grid_span(heights->cols, heights->rows);
    for (int i = 0; i < PROJECTION_NODES; i++) {
        scarp_vec2 share = projection_node_uv(i);
        nodes[i] = georef_locate(&heights->georef, share.x * span.x, share.z * span.z);
    }
    bool same = !place->wkt || !heights->georef.wkt || crs_same(place->wkt, heights->georef.wkt);
    if (!same && !crs_convert(heights->georef.wkt, place->wkt, nodes, PROJECTION_NODES)) {
        return false;
    }
    for (int i = 0; i < PROJECTION_NODES; i++) {
        nodes[i] = georef_find(place, nodes[i]);
    }
    scarp_vec2 first = nodes[0];
    scarp_vec2 last = nodes[PROJECTION_NODES - 1];
    state->aligned = last.x > first.x && last.z > first.z;
    for (int i = 0; i < PROJECTION_NODES; i++) {
        scarp_vec2 share = projection_node_uv(i);
        state->aligned &= hypot(nodes[i].x - mix(first, last, share.x).x,
                                nodes[i].z - mix(first, last, share.z).z) < 0.1;
    }
    return true;
}

static double distance(scarp_vec2 a, scarp_vec2 b) {
    return hypot(a.x - b.x, a.z - b.z);
}

static scarp_status set_frame(raster *imagery, const raster *heights, scarp_error *error) {
    draped *state = imagery->state;
    const scarp_vec2 *nodes = state->pixels.nodes;
    scarp_box covered = pixels_around(&state->picture, nodes, PROJECTION_NODES);
    if (box_is_empty(covered)) {
        return fail(error, SCARP_BAD_INPUT, "%s: by its georeferencing, it lies outside %s",
                    imagery->path, heights->path);
    }
    scarp_vec2 span = grid_span(heights->cols, heights->rows);
    scarp_vec2 pixels = {distance(nodes[0], nodes[PROJECTION_SIDE - 1]),
                         distance(nodes[0], nodes[PROJECTION_NODES - PROJECTION_SIDE])};
    scarp_vec2 size = {(double)box_width(covered), (double)box_height(covered)};
    scarp_vec2 origin = {(double)covered.min.x - nodes[0].x, (double)covered.min.z - nodes[0].z};
    if (!state->aligned) {
        pixels = (scarp_vec2){ceil(pixels.x), ceil(pixels.z)};
        size = (scarp_vec2){pixels.x + 1, pixels.z + 1};
        origin = (scarp_vec2){0};
    }
    state->crop = covered.min;
    imagery->by_rows = state->aligned && state->picture.by_rows;
    scarp_status status = raster_set_size(imagery, size.x, size.z, error);
    scarp_vec2 step = {span.x / pixels.x, span.z / pixels.z};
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
    if (status == SCARP_OK && !chart_pixels(state, heights)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its coordinate system cannot be converted to that of %s", imagery->path,
                    heights->path);
    }
    return status == SCARP_OK ? set_frame(imagery, heights, error) : status;
}
