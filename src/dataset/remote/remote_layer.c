#include "dataset/remote/remote_layer.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/finest_zoom.h"
#include "dataset/remote/mercator.h"
#include "system/folders.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>

#define EARTH_URL "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp"
#define EARTH_ATTRIBUTION "© Mapterhorn, mapterhorn.com/attribution"

/// The finest zooms that are looked for where a set does not state its own.
enum { HEIGHTS_ZOOM = 17, IMAGERY_ZOOM = 19 };

/// An MBTiles file on disk is streamed if it spans more tiles of its finest zoom than this.
enum { FILE_TILE_LIMIT = 4096 };

static bool is_earth(const char *path) {
    return strcmp(path, "earth") == 0 && !path_exists(path);
}

bool remote_takes(const char *path) {
    return path && (url_is_http(path) || url_is_template(path) || is_earth(path) ||
                    path_has_extension(path, "pmtiles mbtiles"));
}

/// Returns the address, and fills in what is known of the service.
static const char *resolve_earth(tileset_metadata *metadata) {
    const char *url = getenv("SCARP_EARTH_URL");
    if (url && url[0]) {
        return url;
    }
    metadata->encoding = SCARP_ENCODING_TERRARIUM;
    text_copy(metadata->attribution, EARTH_ATTRIBUTION, ATTRIBUTION_LIMIT);
    return EARTH_URL;
}

/// Many MBTiles state the whole world as their bounds, so those of a small one are cut to its
/// tiles. One whose coarse zooms reach much further than its finest is not small.
static scarp_status measure_mbtiles(remote_layer *layer, scarp_error *error) {
    tileset_metadata *metadata = &layer->tiles.metadata;
    scarp_area extent = {0};
    scarp_vec2 tiles = {0};
    for (int zoom = metadata->min_zoom; zoom <= metadata->max_zoom; zoom++) {
        scarp_status status = mbtiles_find_extent(layer->tiles.database, zoom, &extent, error);
        scarp_vec2 coarser = tiles;
        tiles = (scarp_vec2){ldexp(extent.max.x - extent.min.x, zoom),
                             ldexp(extent.max.z - extent.min.z, zoom)};
        bool shrinks = tiles.x > 0 && fmax(coarser.x - tiles.x / 2, coarser.z - tiles.z / 2) > 2;
        if (status != SCARP_OK || tiles.x * tiles.z > FILE_TILE_LIMIT || shrinks) {
            return status;
        }
    }
    scarp_area stated = extent;
    layer->is_file = tiles.x > 0;
    if (layer->is_file) {
        metadata->bounds_uv = mercator_clip(&stated, metadata->bounds_uv) ? stated : extent;
    }
    return SCARP_OK;
}

/// Reads only enough to tell whether the layer is a file.
static scarp_status open_container(remote_layer *layer, bool imagery,
                                   const scarp_dataset_desc *desc, scarp_error *error) {
    tileset *tiles = &layer->tiles;
    if (overviews_can_read(&layer->from.file)) {
        layer->pyramid = &layer->raster.pyramid;
        scarp_status status =
            overviews_open(&layer->raster, &layer->from.file, imagery, desc, error);
        layer->is_file = layer->raster.is_small;
        return status;
    }
    layer->pyramid = &layer->pictures.pyramid;
    tiles->metadata.max_zoom = desc->max_zoom ? desc->max_zoom
                               : imagery      ? IMAGERY_ZOOM
                                              : HEIGHTS_ZOOM;
    scarp_status status = tileset_open(tiles, &layer->from, error);
    if (desc->max_zoom) {
        tiles->metadata.max_zoom = (int)min_i64(tiles->metadata.max_zoom, desc->max_zoom);
    }
    bool is_on_disk = tiles->database && !layer->from.http;
    return status == SCARP_OK && is_on_disk ? measure_mbtiles(layer, error) : status;
}

static scarp_status open_raster(remote_layer *layer, remote_use use, const scarp_dataset_desc *desc,
                                scarp_error *error) {
    if (use == REMOTE_STREAMED && layer->raster.lacks_overviews) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: it lacks overviews, so cannot be streamed; read a region with "
                    "`south_west, north_east`, or convert it with 'gdal_translate -of COG'",
                    layer->name);
    }
    scarp_status status = overviews_resolve(&layer->raster, desc, error);
    bool needs_all = layer->is_file && !desc->has_bbox;
    return status == SCARP_OK && needs_all ? ranged_file_load_all(&layer->from.file, error)
                                           : status;
}

static scarp_status choose_zoom(remote_layer *layer, remote_use use, const scarp_dataset_desc *desc,
                                scarp_error *error) {
    const picture_tiles *pictures = &layer->pictures;
    layer->finest_zoom = layer->pyramid->max_zoom;
    if (!layer->pyramid->wraps || layer->is_file) {
        return SCARP_OK;
    }
    zoom_search search = {layer->loader, pictures->found_zoom, .at_uv = pictures->found_uv};
    // Now that a tile has been served, a refusal can be told from a bad key.
    if (pictures->failed_zoom) {
        zoom_search_climb(&search, search.at_uv);
    }
    bool start_failed = search.failure.status != SCARP_OK;
    zoom_search_find_land(&search, use == REMOTE_WHOLE ? &pictures->wanted_uv : NULL);
    layer->finest_zoom = search.zoom;
    if (search.failure.status == SCARP_OK) {
        return SCARP_OK;
    }
    if (use == REMOTE_WHOLE) {
        return fail(error, search.failure.status, "%.400s; `max_zoom` %d does without that zoom",
                    search.failure.message, search.zoom);
    }
    // The zooms that failed may come later, unless they are a service's way to say that it has no
    // more: then they fail up to the last that is tried.
    if (start_failed && pictures->failed_zoom < HEIGHTS_ZOOM) {
        layer->finest_zoom = (int)max_i64(search.zoom, pictures->failed_zoom);
    } else {
        report_note(&desc->reporter, "warning: %s; going on with the coarser tiles of zoom %d",
                    search.failure.message, search.zoom);
    }
    return SCARP_OK;
}

static scarp_status start_loading(remote_layer *layer, bool imagery, remote_use use,
                                  const scarp_dataset_desc *desc, scarp_error *error) {
    scarp_status status = layer->tiles.from ? picture_tiles_open(&layer->pictures, &layer->tiles,
                                                                 imagery, desc, error)
                                            : open_raster(layer, use, desc, error);
    if (status == SCARP_OK && !(layer->loader = tile_loader_create(layer->pyramid))) {
        status = fail_memory(error, layer->name);
    }
    status = status == SCARP_OK ? choose_zoom(layer, use, desc, error) : status;
    bool is_opened_as_file = layer->is_file && !imagery && !desc->has_bbox; // That reports it.
    if (status == SCARP_OK && layer->tiles.metadata.attribution[0] && !is_opened_as_file) {
        report_note(&desc->reporter, "%s: %s", imagery ? "imagery" : "terrain",
                    layer->tiles.metadata.attribution);
    }
    return status;
}

scarp_status remote_layer_open(remote_layer **opened, const char *path, bool imagery,
                               remote_use use, const scarp_dataset_desc *desc, scarp_error *error) {
    remote_layer *layer = *opened = calloc(1, sizeof *layer);
    if (!layer) {
        return fail(error, SCARP_NO_MEMORY, "out of memory");
    }
    const char *url = is_earth(path) ? resolve_earth(&layer->tiles.metadata) : path;
    if (url != path) {
        char name[URL_NAME_LIMIT];
        url_redact(url, name, sizeof name);
        report_note(&desc->reporter, "earth: connecting to %s", name);
    }
    layer->name = layer->from.name;
    scarp_status status = endpoint_open(&layer->from, url, error);
    status = status == SCARP_OK ? open_container(layer, imagery, desc, error) : status;
    bool is_declined = use == REMOTE_STREAMED && !imagery && layer->is_file;
    if (status == SCARP_OK && !is_declined) {
        status = start_loading(layer, imagery, use, desc, error);
    }
    if (status != SCARP_OK || is_declined) {
        remote_layer_close(layer);
        *opened = NULL;
    }
    return status;
}

void remote_layer_close(remote_layer *layer) {
    if (layer) {
        http_stop(layer->from.http);
        tile_loader_destroy(layer->loader);
        overviews_close(&layer->raster);
        tileset_close(&layer->tiles);
        endpoint_close(&layer->from);
        free(layer);
    }
}

scarp_vec2 remote_layer_uv(const remote_layer *layer, scarp_degrees place) {
    return layer->pyramid->wraps ? mercator_uv(place) : overviews_uv(&layer->raster, place);
}
