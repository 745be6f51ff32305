#include "dataset/remote/picture_tiles.h"

#include "base/job_system.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/formats.h"
#include "dataset/remote/mercator.h"
#include "dataset/remote/tile_image.h"

#include <stdlib.h>
#include <string.h>

/// Where a set that covers the world is entered by default: the Gornergrat, facing the Matterhorn.
static const scarp_degrees DEFAULT_PLACE = {45.9834, 7.7847};

static const uint8_t *end_of(tile_image image) {
    return image.rgba + 4 * (size_t)image.side_px * (size_t)image.side_px;
}

/// Clear, or black. In a custom encoding, black may be the sea.
static bool is_blank(const picture_tiles *pictures, const uint8_t *pixel) {
    bool black_is_data = pictures->is_custom && pictures->set->metadata.base_shift_m < 1000;
    return pixel[3] == 0 || (!(pixel[0] | pixel[1] | pixel[2]) && !black_is_data);
}

static scarp_status reject(const picture_tiles *pictures, tile_id tile, scarp_error *error) {
    tileset_forget(pictures->set, tile);
    return fail(error, SCARP_BAD_INPUT,
                "%s: tile %d/%lld/%lld is not a whole PNG, JPEG or WebP square of the set's size, "
                "at most %d px",
                pictures->pyramid.name, tile.zoom, (long long)tile.col, (long long)tile.row,
                TILE_PX_LIMIT);
}

/// `image` gets pixels, which the caller frees, only with CONTENT_TEXELS.
static scarp_status fetch_image(picture_tiles *pictures, tile_id tile, tile_image *image,
                                tile_content *content, scarp_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    scarp_status status = tileset_fetch(pictures->set, tile, &bytes, &size, error);
    *content = CONTENT_NONE;
    if (!bytes) {
        return status;
    }
    *image = tile_image_decode(bytes, size);
    free(bytes);
    if (!image->rgba) {
        return reject(pictures, tile, error);
    }
    const uint8_t *pixel = image->rgba;
    while (pixel < end_of(*image) && is_blank(pictures, pixel)) {
        pixel += 4;
    }
    *content = pixel < end_of(*image) ? CONTENT_TEXELS : CONTENT_BLANK;
    if (*content == CONTENT_BLANK) {
        free(image->rgba);
        *image = (tile_image){0};
    } else if (size > pictures->tile_bytes[tile.zoom]) {
        pictures->tile_bytes[tile.zoom] = size;
    }
    return SCARP_OK;
}

/// What `decoding` reads from.
typedef struct tile_colours {
    const picture_tiles *pictures;
    tile_image image;
} tile_colours;

static scarp_status read_decoded(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                 scarp_error *error) {
    (void)stride, (void)error;
    const tile_colours *tile = grid->state;
    const tileset_metadata *metadata = &tile->pictures->set->metadata;
    if (grid->colour) {
        memcpy(texels, tile->image.rgba, 4 * (size_t)box_area(box));
        return SCARP_OK;
    }
    const double *factors_m = metadata->factors_m;
    float *height_m = texels;
    for (const uint8_t *pixel = tile->image.rgba; pixel < end_of(tile->image); pixel += 4) {
        // MapLibre subtracts the shift, though its documentation says that it is added.
        *height_m++ = is_blank(tile->pictures, pixel)
                          ? NAN
                          : (float)(pixel[0] * factors_m[0] + pixel[1] * factors_m[1] +
                                    pixel[2] * factors_m[2] - metadata->base_shift_m);
    }
    return SCARP_OK;
}

static scarp_status load_tile(void *user, tile_id tile, void *texels, tile_content *content,
                              scarp_error *error) {
    picture_tiles *pictures = user;
    tile_colours decoded = {.pictures = pictures};
    scarp_status status = fetch_image(pictures, tile, &decoded.image, content, error);
    raster grid = pictures->decoding;
    grid.state = &decoded;
    if (decoded.image.rgba) {
        status =
            decoded.image.side_px == grid.cols
                ? raster_read(&grid, pictures->pyramid.colour,
                              (scarp_box){.max = {grid.cols, grid.rows}}, texels, grid.cols, error)
                : reject(pictures, tile, error);
    }
    free(decoded.image.rgba);
    return status;
}

/// On Earth, Terrarium's red is near 128 and Terrain-RGB's near 1. Grey if it is neither.
static scarp_encoding guess_encoding(const picture_tiles *pictures, tile_image image) {
    int64_t counted = 0;
    int64_t terrarium = 0;
    int64_t terrain_rgb = 0;
    for (const uint8_t *pixel = image.rgba; pixel < end_of(image); pixel += 4) {
        bool counts = !is_blank(pictures, pixel) && (pixel[0] & pixel[1] & pixel[2]) != UINT8_MAX;
        counted += counts;
        terrarium += counts && pixel[0] >= 84 && pixel[0] <= 163;
        terrain_rgb += counts && pixel[0] <= 2;
    }
    return 100 * terrarium > 99 * counted     ? SCARP_ENCODING_TERRARIUM
           : 100 * terrain_rgb > 99 * counted ? SCARP_ENCODING_TERRAIN_RGB
                                              : SCARP_ENCODING_GREY;
}

static scarp_status choose_decoding(picture_tiles *pictures, tile_image image,
                                    scarp_dataset_desc desc, scarp_error *error) {
    const tileset_metadata *metadata = &pictures->set->metadata;
    const char *name = pictures->pyramid.name;
    int side = pictures->pyramid.tile_px = image.side_px;
    pictures->decoding = (raster){
        (char *)name, side, side, read_decoded, .colour = !pictures->is_custom, .scale = 1};
    if (pictures->pyramid.colour) {
        return SCARP_OK;
    }
    desc.encoding = desc.encoding ? desc.encoding : metadata->encoding;
    if (!desc.encoding && !pictures->is_custom) {
        if (metadata->other_encoding[0]) {
            return fail(error, SCARP_BAD_INPUT,
                        "%s: its encoding is \"%s\", not terrarium, mapbox or custom; `encoding` "
                        "overrides this",
                        name, metadata->other_encoding);
        }
        if (!(desc.encoding = guess_encoding(pictures, image))) {
            return fail_colour(&pictures->decoding, error);
        }
        report_note(&desc.reporter, "%s: taking its colours to be %s; `encoding` overrides this",
                    name, desc.encoding == SCARP_ENCODING_TERRARIUM ? "terrarium" : "terrain-rgb");
    }
    desc.flip_rows = false;
    scarp_status status = raster_apply_options(&pictures->decoding, &desc, error);
    pictures->decoding.offset_m += desc.height_offset_m;
    return status;
}

/// Several zooms at one place, fetched side by side to save round trips.
typedef struct zoom_probe {
    picture_tiles *pictures;
    int first_zoom; ///< The finest of those that are being fetched.
    tile_image images[ZOOM_LIMIT + 1];
    scarp_error failures[ZOOM_LIMIT + 1];
} zoom_probe;

static void fetch_probed(void *user, int index) {
    zoom_probe *probe = user;
    int zoom = probe->first_zoom - index;
    fetch_image(probe->pictures, tile_at(zoom, probe->pictures->found_uv), &probe->images[zoom],
                &(tile_content){0}, &probe->failures[zoom]);
}

/// Few services say which zooms they have at a place. Leaves `found_zoom` below 0 if none has a
/// picture at `found_uv`, and then fails if any zoom did.
static scarp_status probe_place(picture_tiles *pictures, job_system *pool,
                                const scarp_dataset_desc *desc, scarp_error *error) {
    const tile_pyramid *pyramid = &pictures->pyramid;
    zoom_probe probe = {pictures, .first_zoom = pyramid->max_zoom};
    job fetching = {fetch_probed, &probe, .priority = JOB_URGENT};
    const scarp_error *failure = NULL;
    int coarsest = -1;
    for (; coarsest < 0 && probe.first_zoom >= pyramid->min_zoom;
         probe.first_zoom -= CONNECTION_LIMIT) {
        int count = (int)min_i64(CONNECTION_LIMIT, probe.first_zoom - pyramid->min_zoom + 1);
        job_post(pool, &fetching, count);
        job_help(pool, &fetching);
        for (int zoom = probe.first_zoom; zoom > probe.first_zoom - count; zoom--) {
            failure = probe.failures[zoom].status ? &probe.failures[zoom] : failure;
            coarsest = probe.images[zoom].rgba ? zoom : coarsest;
            pictures->found_zoom = (int)max_i64(pictures->found_zoom, coarsest);
        }
    }
    if (coarsest < 0) {
        return failure ? fail(error, failure->status, "%s", failure->message) : SCARP_OK;
    }
    for (int zoom = pictures->found_zoom + 1; zoom <= ZOOM_LIMIT && probe.failures[zoom].status;) {
        pictures->failed_zoom = zoom++;
    }
    pictures->survey_tile = tile_at(coarsest, pictures->found_uv);
    scarp_status status = choose_decoding(pictures, probe.images[coarsest], *desc, error);
    for (int zoom = 0; zoom <= ZOOM_LIMIT; zoom++) {
        free(probe.images[zoom].rgba);
    }
    return status;
}

enum { LATTICE_SIDE = 3, PLACE_LIMIT = 2 + LATTICE_SIDE * LATTICE_SIDE };

/// The places to look for tiles at, the best first. A region's middle may be in the sea.
static int list_places(const picture_tiles *pictures, const scarp_dataset_desc *desc,
                       scarp_degrees places[PLACE_LIMIT]) {
    const tileset_metadata *metadata = &pictures->set->metadata;
    scarp_area area = pictures->wanted_uv;
    bool is_world = area.max.x - area.min.x > 0.99;
    int count = 0;
    if (desc->has_start && !desc->has_bbox && mercator_encloses(area, mercator_uv(desc->start))) {
        places[count++] = desc->start;
    } else if (is_world && !desc->has_bbox) {
        places[count++] = DEFAULT_PLACE;
    } else if (desc->has_bbox || !metadata->has_centre) {
        places[count++] = mercator_degrees(area_at(area, 0.5, 0.5));
    }
    if (metadata->has_centre &&
        (!count || mercator_encloses(area, mercator_uv(metadata->centre)))) {
        places[count++] = metadata->centre;
    }
    for (int row = 0; !is_world && row < LATTICE_SIDE; row++) {
        for (int col = 0; col < LATTICE_SIDE; col++) {
            places[count++] = mercator_degrees(area_at(area, 0.05 + 0.45 * col, 0.05 + 0.45 * row));
        }
    }
    return count;
}

static scarp_status find_first_picture(picture_tiles *pictures, const scarp_dataset_desc *desc,
                                       scarp_error *error) {
    const char *name = pictures->pyramid.name;
    scarp_degrees places[PLACE_LIMIT];
    int count = list_places(pictures, desc, places);
    job_system *pool = job_system_create(CONNECTION_LIMIT, CONNECTION_LIMIT);
    scarp_status status = pool ? SCARP_OK : fail_memory(error, name);
    pictures->found_zoom = -1;
    for (int i = 0; status == SCARP_OK && pictures->found_zoom < 0 && i < count; i++) {
        pictures->anchor = places[desc->has_start ? 0 : i];
        pictures->found_uv = mercator_uv(places[i]);
        status = probe_place(pictures, pool, desc, error);
    }
    job_system_destroy(pool);
    if (status == SCARP_OK && pictures->found_zoom < 0) {
        const tileset *set = pictures->set;
        return fail(error, SCARP_BAD_INPUT, "%s: no tile at %.4f,%.4f on any zoom%s", name,
                    places[0].latitude_deg, places[0].longitude_deg,
                    set->from->http && set->metadata.pattern[0] ? " (HTTP 404, or blank)" : "");
    }
    return status;
}

scarp_status picture_tiles_open(picture_tiles *pictures, tileset *set, bool imagery,
                                const scarp_dataset_desc *desc, scarp_error *error) {
    const tileset_metadata *metadata = &set->metadata;
    tile_pyramid *pyramid = &pictures->pyramid;
    pictures->set = set;
    pictures->is_custom =
        !imagery && !desc->encoding && strcmp(metadata->other_encoding, "custom") == 0;
    *pyramid = (tile_pyramid){set->from->name,
                              .min_zoom = metadata->min_zoom,
                              .max_zoom = metadata->max_zoom,
                              .bounds_uv = metadata->bounds_uv,
                              .wraps = true,
                              .colour = imagery,
                              .load = load_tile,
                              .user = pictures};
    pictures->wanted_uv = metadata->bounds_uv;
    if (metadata->has_vectors) {
        return fail(
            error, SCARP_BAD_INPUT,
            "%s: its tiles are vectors, not pictures; lay them on a terrain with `features_path`",
            pyramid->name);
    }
    if (desc->has_bbox) {
        pictures->wanted_uv = mercator_area(desc->south_west, desc->north_east);
        if (!mercator_clip(&pictures->wanted_uv, metadata->bounds_uv)) {
            return fail(error, SCARP_BAD_INPUT, "%s: it has no data in that region", pyramid->name);
        }
    }
    scarp_status status = find_first_picture(pictures, desc, error);
    for (int zoom = 0; zoom <= ZOOM_LIMIT; zoom++) {
        int64_t side_px = (int64_t)pyramid->tile_px << zoom;
        pyramid->size_px[zoom] = (scarp_texel){side_px, side_px};
    }
    return status;
}
