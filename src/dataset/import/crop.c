#include "dataset/import/crop.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/georeference.h"

#include <stdlib.h>

/// Points along each side of the region, whose edges may be curved on the map.
enum { SIDE_POINTS = 17 };

typedef struct cropped_raster {
    raster whole;
    scarp_texel first;
} cropped_raster;

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    cropped_raster *state = grid->state;
    return raster_read(&state->whole, grid->colour, box_shift(box, state->first), texels, stride,
                       error);
}

static void release(void *state) {
    raster_close(&((cropped_raster *)state)->whole);
    free(state);
}

static scarp_status crop_raster(raster *grid, bool colour, scarp_box box, scarp_error *error) {
    cropped_raster *state = malloc(sizeof *state);
    if (!state) {
        return fail_memory(error, grid->path);
    }
    *state = (cropped_raster){*grid, box.min};
    const raster *whole = &state->whole;
    scarp_status status = raster_begin(grid, whole->path, &(scarp_reporter){0}, error);
    grid->state = state;
    grid->release = release;
    grid->read = read_box;
    grid->cols = box_width(box);
    grid->rows = box_height(box);
    grid->colour = colour;
    grid->by_rows = whole->by_rows;
    grid->unit = UNIT_STATED;
    grid->never_guess_nodata = true;
    if (status == SCARP_OK && !georef_copy(&grid->georef, &whole->georef)) {
        return fail_memory(error, whole->path);
    }
    georef_resample(&grid->georef, (scarp_vec2){(double)box.min.x, (double)box.min.z},
                    (scarp_vec2){1, 1});
    return status;
}

/// The region is first cut to the terrain's own degrees, as its projection holds only nearby.
static scarp_box find_samples(const terrain_metadata *metadata, const scarp_dataset_desc *desc) {
    scarp_area own = NO_AREA;
    for (int i = 0; i < PROJECTION_NODES; i++) {
        own =
            area_enclose(own, (scarp_area){metadata->degrees.nodes[i], metadata->degrees.nodes[i]});
    }
    double width_deg = desc->north_east.longitude_deg - desc->south_west.longitude_deg;
    width_deg += width_deg < 0 ? 360 : 0;
    double middle_deg = (own.min.x + own.max.x) / 2;
    middle_deg += remainder(desc->south_west.longitude_deg + width_deg / 2 - middle_deg, 360);
    scarp_vec2 margin = {0.1 * (own.max.x - own.min.x), 0.1 * (own.max.z - own.min.z)};
    scarp_area wanted = {{fmax(middle_deg - width_deg / 2, own.min.x - margin.x),
                          fmax(desc->south_west.latitude_deg, own.min.z - margin.z)},
                         {fmin(middle_deg + width_deg / 2, own.max.x + margin.x),
                          fmin(desc->north_east.latitude_deg, own.max.z + margin.z)}};
    if (wanted.min.x >= wanted.max.x || wanted.min.z >= wanted.max.z) {
        return (scarp_box){0};
    }
    scarp_area found = NO_AREA;
    for (int row = 0; row < SIDE_POINTS; row++) {
        for (int col = 0; col < SIDE_POINTS; col++) {
            scarp_vec2 uv;
            scarp_vec2 degrees = {
                wanted.min.x + (wanted.max.x - wanted.min.x) * col / (SIDE_POINTS - 1),
                wanted.min.z + (wanted.max.z - wanted.min.z) * row / (SIDE_POINTS - 1)};
            if (projection_inverse(&metadata->degrees, degrees, &uv)) {
                found = area_enclose(found, (scarp_area){uv, uv});
            }
        }
    }
    const double on_sample = 0.01;
    scarp_vec2 span = grid_span(metadata->info.cols, metadata->info.rows);
    return box_intersect((scarp_box){{texel_floor(found.min.x * span.x + on_sample),
                                      texel_floor(found.min.z * span.z + on_sample)},
                                     {texel_ceil(found.max.x * span.x - on_sample) + 1,
                                      texel_ceil(found.max.z * span.z - on_sample) + 1}},
                         (scarp_box){.max = {metadata->info.cols, metadata->info.rows}});
}

static scarp_status crop_imagery(terrain_input *input, scarp_box samples, scarp_error *error) {
    imagery_frame *frame = &input->metadata.imagery;
    scarp_vec2 origin = frame->origin_samples;
    scarp_vec2 step = frame->step_samples;
    scarp_box pixels =
        box_intersect((scarp_box){{texel_floor(((double)samples.min.x - origin.x) / step.x),
                                   texel_floor(((double)samples.min.z - origin.z) / step.z)},
                                  {texel_ceil(((double)samples.max.x - origin.x) / step.x) + 1,
                                   texel_ceil(((double)samples.max.z - origin.z) / step.z) + 1}},
                      (scarp_box){.max = {frame->cols, frame->rows}});
    if (box_is_empty(pixels)) {
        report_note(&input->heights.reporter, "%s: its imagery lies outside the region",
                    input->imagery.path);
    }
    *frame = (imagery_frame){box_width(pixels),
                             box_height(pixels),
                             {origin.x + (double)pixels.min.x * step.x - (double)samples.min.x,
                              origin.z + (double)pixels.min.z * step.z - (double)samples.min.z},
                             step};
    scarp_status status = crop_raster(&input->imagery, true, pixels, error);
    input->imagery.reporter = input->heights.reporter;
    input->imagery.frame = *frame;
    return status;
}

scarp_status crop_to_region(terrain_input *input, const scarp_dataset_desc *desc,
                            scarp_error *error) {
    raster *heights = &input->heights;
    terrain_metadata *metadata = &input->metadata;
    if (!metadata->has_degrees) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: `south_west, north_east` needs a terrain with latitudes and longitudes",
                    heights->path);
    }
    scarp_box samples = find_samples(metadata, desc);
    if (box_is_empty(samples)) {
        scarp_vec2 middle = metadata->degrees.nodes[PROJECTION_NODES / 2];
        return fail(error, SCARP_BAD_INPUT,
                    "%s: it has no data in that region; its middle is at longitude %.5f, latitude "
                    "%.5f",
                    heights->path, remainder(middle.x, 360), middle.z);
    }
    scarp_status status = crop_raster(heights, false, samples, error);
    if (status == SCARP_OK) { // Quietly, as all was said of the whole.
        status = georeference_resolve(heights, &(scarp_dataset_desc){.spacing_m = desc->spacing_m},
                                      metadata, error);
    }
    heights->reporter = desc->reporter;
    metadata->info.cols = heights->cols;
    metadata->info.rows = heights->rows;
    metadata->georef = heights->georef;
    return status == SCARP_OK && metadata->imagery.cols > 0 ? crop_imagery(input, samples, error)
                                                            : status;
}
