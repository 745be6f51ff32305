#include "dataset/remote/region.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/mercator.h"
#include "dataset/remote/remote_layer.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIZE_TEXT_LIMIT = 200 };

/// Switzerland at 2 m has 19 billion samples.
static const double SAMPLE_LIMIT = 30e9;

typedef struct region {
    remote_layer *layer;
    scarp_texel first_px;
    terrain_input *input; ///< That the raster is of.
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
    scarp_status status = sampler_read(layer->loader, &pixels, texels, stride, error);
    if (layer->tiles.denied_zooms >> layer->finest_zoom & 1) {
        part->input->has_gaps = true;
    }
    return status;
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
        area = pyramid->colour ? layer->pictures.wanted_uv
                               : mercator_area(desc->south_west, desc->north_east);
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
    // A box needs samples on both sides of its edges. The data's own bounds have none beyond.
    double margin_px = desc->has_bbox ? 0.5 : -0.01;
    scarp_box pixels = {{texel_floor(area.min.x * (double)size.x - margin_px),
                         texel_floor(area.min.z * (double)size.z - margin_px)},
                        {texel_ceil(area.max.x * (double)size.x + margin_px),
                         texel_ceil(area.max.z * (double)size.z + margin_px)}};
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

/// Returns roughly how many bytes the pixels take at their source, and puts their size in words.
static double describe_size(const remote_layer *layer, scarp_box pixels,
                            char text[SIZE_TEXT_LIMIT]) {
    int64_t side = layer->pyramid->tile_px;
    int zoom = layer->finest_zoom;
    double cols = (double)box_width(pixels);
    double rows = (double)box_height(pixels);
    if (!layer->pyramid->wraps) {
        scarp_texel size = layer->pyramid->size_px[zoom];
        double bytes =
            cols / (double)size.x * rows / (double)size.z * (double)layer->from.file.size_bytes;
        snprintf(text, SIZE_TEXT_LIMIT, "%.0f x %.0f samples, about %.1f MB", cols, rows,
                 bytes / 1e6);
        return bytes;
    }
    double tiles = (double)(ceil_div(pixels.max.x, side) - floor_div(pixels.min.x, side)) *
                   (double)(ceil_div(pixels.max.z, side) - floor_div(pixels.min.z, side));
    double bytes = tiles * (double)layer->pictures.tile_bytes[zoom];
    snprintf(text, SIZE_TEXT_LIMIT,
             "%.0f x %.0f samples from %.0f tiles of zoom %d, about %.1f MB; each step down in "
             "`max_zoom` takes a quarter",
             cols, rows, tiles, zoom, bytes / 1e6);
    return bytes;
}

static scarp_status crop(raster *grid, region *part, const scarp_dataset_desc *desc,
                         scarp_error *error) {
    const remote_layer *layer = part->layer;
    const tile_pyramid *pyramid = layer->pyramid;
    scarp_box pixels = find_pixels(layer, desc);
    if (pyramid->wraps && !desc->has_bbox && !layer->is_file &&
        pyramid->bounds_uv.max.x - pyramid->bounds_uv.min.x > 0.25) {
        return fail(error, SCARP_BAD_ARGUMENT, "%s: choose a region with `south_west, north_east`",
                    grid->path);
    }
    if (box_is_empty(pixels)) {
        return fail(error, SCARP_BAD_INPUT, "%s: it has no data in that region", grid->path);
    }
    double cols = (double)box_width(pixels);
    double rows = (double)box_height(pixels);
    char size[SIZE_TEXT_LIMIT];
    part->input->download_bytes += describe_size(layer, pixels, size);
    if (cols * rows > SAMPLE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: the region is past the limit of %.0f billion samples: %s", grid->path,
                    SAMPLE_LIMIT / 1e9, size);
    }
    part->first_px = pixels.min;
    scarp_status status = raster_set_size(grid, cols, rows, error);
    if (status == SCARP_OK && !set_georef(grid, layer, pixels)) {
        status = fail_memory(error, grid->path);
    }
    if (status == SCARP_OK && !layer->is_file) {
        report_note(&grid->reporter, "%s: %s", grid->path, size);
    }
    return status;
}

scarp_status region_open(terrain_input *input, const char *path, bool imagery,
                         const scarp_dataset_desc *desc, scarp_error *error) {
    raster *grid = imagery ? &input->imagery : &input->heights;
    scarp_dataset_desc bounded = *desc;
    char name[URL_NAME_LIMIT];
    url_redact(path, name, sizeof name);
    if (imagery && !input->metadata.has_degrees) {
        return fail(error, SCARP_BAD_INPUT, "%s: it needs a terrain that is georeferenced", name);
    }
    if (imagery) {
        enclose_terrain(&input->metadata, &bounded);
    }
    region *part = calloc(1, sizeof *part);
    if (raster_begin(grid, name, &desc->reporter, error) != SCARP_OK || !part) {
        free(part);
        return fail_memory(error, name);
    }
    part->input = input;
    grid->state = part;
    grid->release = release;
    grid->read = read_box;
    grid->colour = imagery;
    grid->unit = UNIT_STATED;
    grid->never_guess_nodata = true;
    grid->offset_m = -desc->height_offset_m; // The layer has added it, and so will the importer.
    scarp_status status =
        remote_layer_open(&part->layer, path, imagery, REMOTE_WHOLE, &bounded, error);
    if (!part->layer) {
        return status;
    }
    attribution_add(grid->notes.attribution, part->layer->tiles.metadata.attribution);
    return crop(grid, part, &bounded, error);
}
