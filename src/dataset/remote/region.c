#include "dataset/remote/region.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/mercator.h"
#include "dataset/remote/remote_layer.h"

#include <stdlib.h>

typedef struct region {
    remote_layer *layer;
    scarp_texel first_px;
} region;

static void release(void *state) {
    remote_layer_close(((region *)state)->layer);
    free(state);
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const region *part = grid->state;
    const remote_layer *layer = part->layer;
    sample_grid pixels =
        sample_grid_of_pixels(layer->pyramid, layer->finest_zoom, box_shift(box, part->first_px));
    return sampler_read(layer->loader, &pixels, texels, stride, error);
}

static void enclose_terrain(const terrain_metadata *metadata, scarp_dataset_desc *desc) {
    scarp_degrees low = {90, INFINITY};
    scarp_degrees high = {-90, -INFINITY};
    for (int i = 0; i < PROJECTION_NODES; i++) {
        scarp_vec2 node = metadata->degrees.nodes[i];
        low = (scarp_degrees){fmin(low.latitude_deg, node.z), fmin(low.longitude_deg, node.x)};
        high = (scarp_degrees){fmax(high.latitude_deg, node.z), fmax(high.longitude_deg, node.x)};
    }
    desc->has_bbox = true;
    desc->south_west = low;
    desc->north_east = high;
}

/// The pixels of the finest zoom that cover the region.
static scarp_box find_pixels(const remote_layer *layer, const scarp_dataset_desc *desc) {
    const tile_pyramid *pyramid = layer->pyramid;
    scarp_texel size = pyramid->size_px[layer->finest_zoom];
    scarp_area area = pyramid->bounds_uv;
    if (desc->has_bbox && pyramid->wraps) {
        area = mercator_area(desc->south_west, desc->north_east);
    } else if (desc->has_bbox) {
        area = (scarp_area){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        for (int i = 0; i < 4; i++) {
            scarp_vec2 uv = remote_layer_uv(
                layer,
                (scarp_degrees){(i / 2 ? desc->south_west : desc->north_east).latitude_deg,
                                (i % 2 ? desc->south_west : desc->north_east).longitude_deg});
            area = (scarp_area){{fmin(area.min.x, uv.x), fmin(area.min.z, uv.z)},
                                {fmax(area.max.x, uv.x), fmax(area.max.z, uv.z)}};
        }
    }
    scarp_box pixels = {{texel_floor(area.min.x * (double)size.x - 0.5),
                         texel_floor(area.min.z * (double)size.z - 0.5)},
                        {texel_ceil(area.max.x * (double)size.x + 0.5),
                         texel_ceil(area.max.z * (double)size.z + 0.5)}};
    int64_t beyond = pyramid->wraps ? size.x : 0;
    return box_intersect(pixels, (scarp_box){{-beyond, 0}, {size.x + beyond, size.z}});
}

static bool set_georef(raster *grid, const remote_layer *layer, scarp_box pixels) {
    const double equator_m = WEB_MERCATOR_WIDTH_M;
    double side_px = (double)layer->pyramid->size_px[layer->finest_zoom].x;
    scarp_georef whole = {
        true,
        {-equator_m / 2, equator_m / side_px, 0, equator_m / 2, 0, -equator_m / side_px},
        WEB_MERCATOR_WKT};
    if (layer->pyramid->wraps) {
        double middle = (double)(pixels.min.z + pixels.max.z) / 2 / side_px;
        scarp_vec2 size_m = mercator_size_m(mercator_degrees((scarp_vec2){0, middle}).latitude_deg);
        grid->spacing_m = (scarp_vec2){size_m.x / side_px, size_m.z / side_px};
    } else {
        whole = layer->raster.metadata.georef;
    }
    georef_resample(&whole, (scarp_vec2){(double)pixels.min.x, (double)pixels.min.z},
                    (scarp_vec2){1, 1});
    return georef_copy(&grid->georef, &whole);
}

static void report_size(const raster *grid, const remote_layer *layer, scarp_box pixels) {
    int64_t side = layer->pyramid->tile_px;
    double tiles = (double)(ceil_div(pixels.max.x, side) - floor_div(pixels.min.x, side)) *
                   (double)(ceil_div(pixels.max.z, side) - floor_div(pixels.min.z, side));
    if (layer->pyramid->wraps) {
        report_note(&grid->reporter,
                    "%s: %lld x %lld samples from %.0f tiles of zoom %d, about %.1f MB; each step "
                    "down in `max_zoom` takes a quarter",
                    grid->path, (long long)grid->cols, (long long)grid->rows, tiles,
                    layer->finest_zoom, tiles * (double)layer->tiles.finest_bytes / 1e6);
    } else {
        scarp_texel size = layer->pyramid->size_px[layer->finest_zoom];
        double share = (double)box_area(pixels) / (double)size.x / (double)size.z;
        report_note(&grid->reporter, "%s: %lld x %lld samples, about %.1f MB", grid->path,
                    (long long)grid->cols, (long long)grid->rows,
                    share * (double)layer->file.size_bytes / 1e6);
    }
}

static scarp_status crop(raster *grid, region *part, const scarp_dataset_desc *desc,
                         scarp_error *error) {
    const tile_pyramid *pyramid = part->layer->pyramid;
    scarp_box pixels = find_pixels(part->layer, desc);
    if (pyramid->wraps && !desc->has_bbox &&
        pyramid->bounds_uv.max.x - pyramid->bounds_uv.min.x > 0.25) {
        return fail(error, SCARP_BAD_ARGUMENT, "%s: choose a region with `south_west, north_east`",
                    grid->path);
    }
    if (box_is_empty(pixels)) {
        return fail(error, SCARP_BAD_INPUT, "%s: it has no data in that region", grid->path);
    }
    part->first_px = pixels.min;
    scarp_status status =
        raster_set_size(grid, (double)box_width(pixels), (double)box_height(pixels), error);
    if (status == SCARP_OK && !set_georef(grid, part->layer, pixels)) {
        status = fail_memory(error, grid->path);
    }
    if (status == SCARP_OK) {
        report_size(grid, part->layer, pixels);
    }
    return status;
}

scarp_status region_open(terrain_input *input, const char *path, bool imagery,
                         const scarp_dataset_desc *desc, scarp_error *error) {
    raster *grid = imagery ? &input->imagery : &input->heights;
    scarp_dataset_desc bounded = *desc;
    char name[URL_NAME_LIMIT];
    url_name(path, name);
    if (imagery && !input->metadata.has_degrees) {
        return fail(error, SCARP_BAD_INPUT, "%s: it needs a terrain that is georeferenced", name);
    }
    if (imagery) {
        enclose_terrain(&input->metadata, &bounded);
    }
    scarp_error failure;
    region *part = calloc(1, sizeof *part);
    if (raster_begin(grid, name, &desc->reporter, error) != SCARP_OK || !part) {
        free(part);
        return fail_memory(error, name);
    }
    grid->state = part;
    grid->release = release;
    grid->read = read_box;
    grid->colour = imagery;
    grid->unit = UNIT_STATED;
    grid->never_guess_nodata = true;
    grid->offset_m = -desc->height_offset_m; // The layer has added it, and so will the importer.
    if (!(part->layer = remote_layer_open(path, imagery, &bounded, &failure))) {
        return fail(error, failure.status, "%s", failure.message);
    }
    attribution_add(grid->notes.attribution, part->layer->tiles.metadata.attribution);
    return crop(grid, part, &bounded, error);
}
