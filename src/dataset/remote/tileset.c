#include "dataset/remote/tileset.h"

#include "dataset/remote/libcurl.h"

#include "base/box.h"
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

/// A tile's picture, before it is decoded.
typedef struct encoded_tile {
    char url[URL_LIMIT];
    uint8_t *bytes; ///< NULL if there is no such tile.
    size_t size;
    scarp_error failure;
} encoded_tile;

static scarp_status read_file(encoded_tile *picture, scarp_error *error) {
    ranged_file file;
    scarp_status status = ranged_file_open(&file, picture->url, NULL, error);
    picture->size = (size_t)file.size_bytes;
    if (status == SCARP_OK) {
        status = ranged_file_load(&file, 0, picture->size, &picture->bytes, error);
    }
    ranged_file_close(&file);
    return status;
}

static scarp_status fetch(const tileset *set, tile_id tile, encoded_tile *picture,
                          scarp_error *error) {
    const tileset_metadata *metadata = &set->metadata;
    if (set->archive.file) {
        return pmtiles_read(&set->archive, tile, &picture->bytes, &picture->size, error);
    }
    int64_t row = metadata->rows_from_south ? (INT64_C(1) << tile.zoom) - 1 - tile.row : tile.row;
    if (!url_expand(metadata->pattern, tile.zoom, tile.col, row, picture->url)) {
        return fail(error, SCARP_BAD_INPUT, "%s: the address is too long", set->pyramid.name);
    }
    if (!set->http) {
        return path_exists(picture->url) ? read_file(picture, error) : SCARP_OK;
    }
    http_response response;
    scarp_status status =
        http_get(set->http, &(http_request){.url = picture->url}, &response, error);
    picture->bytes = response.size > 0 ? response.body : NULL;
    picture->size = response.size;
    if (!picture->bytes) {
        free(response.body);
    }
    return status;
}

/// A portal's login page, say, must not stay in the cache.
static scarp_status reject(const tileset *set, tile_id tile, const encoded_tile *picture,
                           scarp_error *error) {
    if (set->http) {
        http_forget(&(http_request){.url = picture->url});
    }
    return fail(error, SCARP_BAD_INPUT,
                "%s: tile %d/%lld/%lld is not a whole PNG, JPEG or WebP square of the set's size, "
                "at most %d px",
                set->pyramid.name, tile.zoom, (long long)tile.col, (long long)tile.row,
                TILE_PX_LIMIT);
}

static scarp_status decode_picture(const raster *grid, scarp_box box, void *texels,
                                   ptrdiff_t stride, scarp_error *error) {
    (void)box, (void)error;
    const encoded_tile *picture = grid->state;
    return tile_image_decode(picture->bytes, picture->size, (int)stride, texels) ? SCARP_OK
                                                                                 : SCARP_BAD_INPUT;
}

static scarp_status load_tile(void *user, tile_id tile, void *texels, bool *found,
                              scarp_error *error) {
    const tileset *set = user;
    encoded_tile picture = {0};
    scarp_status status = fetch(set, tile, &picture, error);
    raster grid = set->decoding;
    grid.state = &picture;
    *found = picture.bytes != NULL;
    if (*found &&
        raster_read(&grid, set->pyramid.colour, (scarp_box){.max = {grid.cols, grid.rows}}, texels,
                    grid.cols, NULL) != SCARP_OK) {
        status = reject(set, tile, &picture, error);
    }
    free(picture.bytes);
    return status;
}

tile_id tileset_tile_at(int zoom, scarp_vec2 uv) {
    int64_t count = INT64_C(1) << zoom;
    return (tile_id){zoom, floor_mod(texel_floor(ldexp(uv.x, zoom)), count),
                     clamp_i64(texel_floor(ldexp(uv.z, zoom)), 0, count - 1)};
}

static scarp_status read_tilejson(tileset *set, const ranged_file *file, scarp_error *error) {
    tileset_metadata *metadata = &set->metadata;
    uint8_t *text = NULL;
    // A web page, or anything else that is large, is not worth its download.
    bool is_json = file->http && file->size_bytes < 1 << 20;
    scarp_status status =
        is_json ? ranged_file_load(file, 0, (uint64_t)file->size_bytes, &text, error) : SCARP_OK;
    is_json = text && tilejson_read(text, (size_t)file->size_bytes, metadata);
    free(text);
    char link[URL_LIMIT];
    memcpy(link, metadata->pattern, sizeof link);
    if (status == SCARP_OK && !is_json) {
        return fail(error, SCARP_BAD_INPUT, "%s: not %s", file->name,
                    file->http
                        ? "valid TileJSON, PMTiles, MBTiles or GeoTIFF, nor a {z}/{x}/{y} template"
                        : "a PMTiles archive");
    }
    if (status == SCARP_OK &&
        !(url_is_template(link) && url_resolve(file->url, link, metadata->pattern))) {
        return fail(error, SCARP_BAD_INPUT, "%s: its \"tiles\" has no HTTP template", file->name);
    }
    return status;
}

static bool encloses(scarp_area bounds, scarp_vec2 uv) {
    return uv.x - floor(uv.x - bounds.min.x) <= bounds.max.x && uv.z >= bounds.min.z &&
           uv.z <= bounds.max.z;
}

static scarp_degrees choose_anchor(const tileset_metadata *metadata,
                                   const scarp_dataset_desc *desc) {
    scarp_area bounds = metadata->bounds_uv;
    if (desc->has_bbox) {
        bounds = mercator_area(desc->south_west, desc->north_east);
    } else if (desc->has_start && encloses(bounds, mercator_uv(desc->start))) {
        return desc->start;
    } else if (bounds.max.x - bounds.min.x > 0.99) {
        return DEFAULT_PLACE;
    } else if (metadata->has_centre) {
        return metadata->centre;
    }
    return mercator_degrees(
        (scarp_vec2){(bounds.min.x + bounds.max.x) / 2, (bounds.min.z + bounds.max.z) / 2});
}

/// Several zooms at the anchor, fetched side by side to save round trips.
typedef struct zoom_probe {
    const tileset *set;
    int first_zoom;
    encoded_tile pictures[CONNECTION_LIMIT]; ///< From the finest down.
} zoom_probe;

static tile_id probed_tile(const zoom_probe *probe, int index) {
    return tileset_tile_at(probe->first_zoom - index, mercator_uv(probe->set->anchor));
}

static void fetch_probed(void *user, int index) {
    zoom_probe *probe = user;
    encoded_tile *picture = &probe->pictures[index];
    fetch(probe->set, probed_tile(probe, index), picture, &picture->failure);
}

/// On Earth, Terrarium's red is near 128 and Terrain-RGB's near 1. Grey if it is neither.
static scarp_encoding guess_encoding(const uint8_t *rgba, int64_t count) {
    int64_t opaque = 0;
    int64_t terrarium = 0;
    int64_t terrain_rgb = 0;
    for (const uint8_t *pixel = rgba; pixel < rgba + 4 * count; pixel += 4) {
        opaque += pixel[3] > 0;
        terrarium += pixel[3] > 0 && pixel[0] >= 84 && pixel[0] <= 163;
        terrain_rgb += pixel[3] > 0 && pixel[0] <= 2;
    }
    return 100 * terrarium > 99 * opaque     ? SCARP_ENCODING_TERRARIUM
           : 100 * terrain_rgb > 99 * opaque ? SCARP_ENCODING_TERRAIN_RGB
                                             : SCARP_ENCODING_GREY;
}

static scarp_status choose_decoding(tileset *set, const encoded_tile *picture,
                                    scarp_dataset_desc desc, scarp_error *error) {
    int side = set->pyramid.tile_px;
    const char *name = set->pyramid.name;
    set->decoding = (raster){(char *)name, side, side, decode_picture, .colour = true, .scale = 1};
    desc.encoding = desc.encoding ? desc.encoding : set->metadata.encoding;
    if (set->pyramid.colour) {
        return SCARP_OK;
    }
    uint8_t *rgba = desc.encoding ? NULL : malloc(4 * (size_t)side * (size_t)side);
    if (rgba && tile_image_decode(picture->bytes, picture->size, side, rgba) &&
        (desc.encoding = guess_encoding(rgba, (int64_t)side * side))) {
        report_note(&desc.reporter, "%s: taking its colours to be %s; `encoding` overrides this",
                    name, desc.encoding == SCARP_ENCODING_TERRARIUM ? "terrarium" : "terrain-rgb");
    }
    free(rgba);
    if (!desc.encoding) {
        return fail_colour(&set->decoding, error);
    }
    desc.flip_rows = false;
    scarp_status status = raster_apply_options(&set->decoding, &desc, error);
    set->decoding.offset_m += desc.height_offset_m;
    return status;
}

/// Takes the size and the encoding from the probe's tiles, if it has any.
static scarp_status adopt_probe(tileset *set, const zoom_probe *probe,
                                const scarp_dataset_desc *desc, scarp_error *error) {
    const encoded_tile *coarsest = NULL;
    scarp_status status = SCARP_OK;
    for (int i = 0; i < CONNECTION_LIMIT; i++) {
        const encoded_tile *picture = &probe->pictures[i];
        int side = picture->bytes ? tile_image_side_px(picture->bytes, picture->size) : 0;
        if (side > 0) {
            set->finest_zoom = coarsest ? set->finest_zoom : probe->first_zoom - i;
            set->finest_bytes = coarsest ? set->finest_bytes : picture->size;
            set->survey_tile = probed_tile(probe, i);
            set->pyramid.tile_px = side;
            coarsest = picture;
        } else if (picture->bytes) {
            status = reject(set, probed_tile(probe, i), picture, error);
        }
    }
    return status == SCARP_OK && coarsest ? choose_decoding(set, coarsest, *desc, error) : status;
}

/// Few services say which zoom they have at a place. Where zooms fail, as some services answer for
/// those past their last and as all do offline, the coarser ones that are cached still serve.
static scarp_status find_finest_zoom(tileset *set, const scarp_dataset_desc *desc,
                                     scarp_error *error) {
    tile_pyramid *pyramid = &set->pyramid;
    zoom_probe probe = {set, .first_zoom = pyramid->max_zoom};
    job_system *pool = job_system_create(CONNECTION_LIMIT, CONNECTION_LIMIT);
    job fetching = {fetch_probed, &probe, .priority = JOB_URGENT};
    scarp_status status = pool ? SCARP_OK : fail_memory(error, pyramid->name);
    scarp_error failure = {0};
    int highest_answer = -1;
    for (; status == SCARP_OK && !pyramid->tile_px && probe.first_zoom >= pyramid->min_zoom;
         probe.first_zoom -= CONNECTION_LIMIT) {
        memset(probe.pictures, 0, sizeof probe.pictures);
        int count = (int)min_i64(CONNECTION_LIMIT, probe.first_zoom - pyramid->min_zoom + 1);
        job_post(pool, &fetching, count);
        job_help(pool, &fetching);
        status = adopt_probe(set, &probe, desc, error);
        for (int i = 0; i < count; i++) {
            bool failed = probe.pictures[i].failure.status != SCARP_OK;
            failure = failed ? probe.pictures[i].failure : failure;
            highest_answer = (int)max_i64(highest_answer, failed ? -1 : probe.first_zoom - i);
            free(probe.pictures[i].bytes);
        }
    }
    job_system_destroy(pool);
    if (status == SCARP_OK && !pyramid->tile_px) {
        return failure.status != SCARP_OK
                   ? fail(error, failure.status, "%s", failure.message)
                   : fail(error, SCARP_BAD_INPUT, "%s: no tile at %.4f,%.4f on any zoom%s",
                          pyramid->name, set->anchor.latitude_deg, set->anchor.longitude_deg,
                          set->http && !set->archive.file ? " (HTTP 404)" : "");
    }
    if (status == SCARP_OK && failure.status != SCARP_OK) {
        report_note(&desc->reporter, "warning: %s; going on with zoom %d", failure.message,
                    set->finest_zoom);
        pyramid->max_zoom = highest_answer;
    }
    return status;
}

scarp_status tileset_open(tileset *set, const ranged_file *file, const scarp_dataset_desc *desc,
                          scarp_error *error) {
    tileset_metadata *metadata = &set->metadata;
    tile_pyramid *pyramid = &set->pyramid;
    scarp_status status = SCARP_OK;
    if (file) {
        status = ranged_file_starts_with(file, PMTILES_MAGIC, sizeof PMTILES_MAGIC - 1)
                     ? pmtiles_open(&set->archive, file, metadata, error)
                     : read_tilejson(set, file, error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    pyramid->max_zoom = metadata->max_zoom;
    if (desc->max_zoom > 0) {
        pyramid->max_zoom = (int)min_i64(desc->max_zoom, metadata->max_zoom);
    }
    pyramid->min_zoom = metadata->min_zoom;
    pyramid->bounds_uv = metadata->bounds_uv;
    pyramid->wraps = true;
    pyramid->load = load_tile;
    pyramid->user = set;
    set->anchor = choose_anchor(metadata, desc);
    status = find_finest_zoom(set, desc, error);
    for (int zoom = 0; zoom <= ZOOM_LIMIT; zoom++) {
        int64_t side_px = (int64_t)pyramid->tile_px << zoom;
        pyramid->size_px[zoom] = (scarp_texel){side_px, side_px};
    }
    return status;
}
