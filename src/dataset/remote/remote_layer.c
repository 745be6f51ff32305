#include "dataset/remote/remote_layer.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/remote/mercator.h"
#include "system/folders.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>

#define EARTH_URL "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp"
#define EARTH_ATTRIBUTION "© Mapterhorn, mapterhorn.com/attribution"

/// The finest zooms that are looked for where a set does not state its own.
enum { HEIGHTS_ZOOM = 17, IMAGERY_ZOOM = 19 };

static bool is_earth(const char *path) {
    return strcmp(path, "earth") == 0 && !path_exists(path);
}

bool remote_takes(const char *path) {
    return path && (url_is_http(path) || url_is_template(path) || is_earth(path) ||
                    path_has_extension(path, "pmtiles"));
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

static scarp_status open_pyramid(remote_layer *layer, const char *url, bool imagery,
                                 const scarp_dataset_desc *desc, scarp_error *error) {
    tileset *tiles = &layer->tiles;
    bool is_template = url_is_template(url);
    if (strlen(url) >= URL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the address is too long", layer->name);
    }
    if (url_is_http(url) && !(tiles->http = layer->http = http_create(layer->name, error))) {
        return SCARP_UNSUPPORTED;
    }
    scarp_status status =
        is_template ? SCARP_OK : ranged_file_open(&layer->file, url, layer->http, error);
    if (status != SCARP_OK) {
        return status;
    }
    tiles->pyramid = layer->raster.pyramid = (tile_pyramid){layer->name, .colour = imagery};
    if (overviews_can_read(&layer->file)) {
        layer->pyramid = &layer->raster.pyramid;
        status = overviews_open(&layer->raster, &layer->file, desc, error);
        layer->finest_zoom = layer->pyramid->max_zoom;
        return status;
    }
    text_copy(tiles->metadata.pattern, is_template ? url : "", URL_LIMIT);
    tiles->metadata.max_zoom = desc->max_zoom ? desc->max_zoom
                               : imagery      ? IMAGERY_ZOOM
                                              : HEIGHTS_ZOOM;
    tiles->metadata.bounds_uv.max = (scarp_vec2){1, 1};
    layer->pyramid = &tiles->pyramid;
    status = tileset_open(tiles, is_template ? NULL : &layer->file, desc, error);
    layer->finest_zoom = tiles->finest_zoom;
    return status;
}

remote_layer *remote_layer_open(const char *path, bool imagery, const scarp_dataset_desc *desc,
                                scarp_error *error) {
    remote_layer *layer = calloc(1, sizeof *layer);
    if (!layer) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return NULL;
    }
    const char *url = is_earth(path) ? resolve_earth(&layer->tiles.metadata) : path;
    url_name(url, layer->name);
    if (url != path) {
        report_note(&desc->reporter, "earth: connecting to %s", layer->name);
    }
    scarp_status status = open_pyramid(layer, url, imagery, desc, error);
    if (status == SCARP_OK && !(layer->loader = tile_loader_create(layer->pyramid))) {
        status = fail_memory(error, layer->name);
    }
    if (status != SCARP_OK) {
        remote_layer_close(layer);
        return NULL;
    }
    if (layer->tiles.metadata.attribution[0]) {
        report_note(&desc->reporter, "%s: %s", imagery ? "imagery" : "terrain",
                    layer->tiles.metadata.attribution);
    }
    return layer;
}

void remote_layer_close(remote_layer *layer) {
    if (layer) {
        http_stop(layer->http);
        tile_loader_destroy(layer->loader);
        overviews_close(&layer->raster);
        ranged_file_close(&layer->file);
        http_destroy(layer->http);
        free(layer);
    }
}

scarp_vec2 remote_layer_uv(const remote_layer *layer, scarp_degrees place) {
    return layer->pyramid->wraps ? mercator_uv(place) : overviews_uv(&layer->raster, place);
}
