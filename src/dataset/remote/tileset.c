#include "dataset/remote/tileset.h"

#include "base/status.h"
#include "dataset/remote/compression.h"
#include "dataset/remote/libcurl.h"
#include "system/folders.h"
#include "system/text_buffer.h"

#include <stdlib.h>

/// False if the URL is too long.
static bool tile_url(const tileset *set, tile_id tile, char url[URL_LIMIT]) {
    const tileset_metadata *metadata = &set->metadata;
    int64_t row = metadata->rows_from_south ? (INT64_C(1) << tile.zoom) - 1 - tile.row : tile.row;
    return url_expand(metadata->pattern, tile.zoom, tile.col, row, url);
}

static scarp_status read_file(const char *path, uint8_t **bytes, size_t *size, scarp_error *error) {
    ranged_file file;
    scarp_status status = ranged_file_open(&file, path, NULL, error);
    *size = (size_t)file.size_bytes;
    if (status == SCARP_OK) {
        status = ranged_file_load(&file, 0, *size, bytes, error);
    }
    ranged_file_close(&file);
    return status;
}

static scarp_status fetch_by_pattern(tileset *set, tile_id tile, uint8_t **bytes, size_t *size,
                                     scarp_error *error) {
    char url[URL_LIMIT];
    char witness[URL_LIMIT];
    if (!tile_url(set, tile, url)) {
        return fail(error, SCARP_BAD_INPUT, "%s: the address is too long", set->from->name);
    }
    if (!set->from->http) {
        return path_exists(url) ? read_file(url, bytes, size, error) : SCARP_OK;
    }
    int64_t served = set->served;
    bool has_witness = served && tile_url(set, tile_unpack(served), witness);
    http_request request = {url, .witness_url = has_witness ? witness : NULL};
    http_response response;
    scarp_status status = http_get(set->from->http, &request, &response, error);
    *bytes = response.body;
    *size = response.size;
    if (response.size > 0) {
        set->served = tile_pack(tile);
    } else if (status == SCARP_OK) {
        set->denied_zooms |= 1U << tile.zoom;
    }
    return status;
}

scarp_status tileset_fetch(tileset *set, tile_id tile, uint8_t **bytes, size_t *size,
                           scarp_error *error) {
    *bytes = NULL;
    *size = 0;
    scarp_status status = set->archive.file ? pmtiles_read(&set->archive, tile, bytes, size, error)
                          : set->database   ? mbtiles_read(set->database, tile, bytes, size, error)
                                            : fetch_by_pattern(set, tile, bytes, size, error);
    if (status != SCARP_OK || *size == 0) {
        free(*bytes);
        *bytes = NULL;
    } else if (*bytes && is_compressed(*bytes, *size)) {
        decompress(bytes, size); // If it is damaged, its decoder will say so.
    }
    return status;
}

void tileset_forget(const tileset *set, tile_id tile) {
    char url[URL_LIMIT];
    if (set->from->http && set->metadata.pattern[0] && tile_url(set, tile, url)) {
        http_forget(&(http_request){.url = url});
    }
}

static scarp_status read_tilejson(tileset *set, const ranged_file *file, scarp_error *error) {
    tileset_metadata *metadata = &set->metadata;
    const http_response *text = &file->head;
    http_response whole = {0};
    scarp_status status = SCARP_OK;
    // A web page, or anything else that is large, is not worth its download.
    bool may_be_json = file->size_bytes < 1 << 20 || ranged_file_starts_with(file, "{", 1);
    if (file->http && may_be_json && file->size_bytes > (int64_t)text->size) {
        status = http_get(file->http, &(http_request){file->url, .is_index = true}, &whole, error);
        text = &whole;
    }
    bool is_json = file->http && tilejson_read(text->body, text->size, metadata);
    free(whole.body);
    char link[URL_LIMIT];
    memcpy(link, metadata->pattern, sizeof link);
    if (status == SCARP_OK && !is_json) {
        return fail(error, SCARP_BAD_INPUT, "%s: not %s", file->name,
                    file->http
                        ? "valid TileJSON, PMTiles, MBTiles or GeoTIFF, nor a {z}/{x}/{y} template"
                        : "a PMTiles or MBTiles archive");
    }
    if (status == SCARP_OK &&
        !(url_is_template(link) && url_resolve(file->url, link, metadata->pattern))) {
        return fail(error, SCARP_BAD_INPUT, "%s: its \"tiles\" has no HTTP template", file->name);
    }
    return status;
}

scarp_status tileset_open(tileset *set, const endpoint *from, scarp_error *error) {
    const ranged_file *file = &from->file;
    tileset_metadata *metadata = &set->metadata;
    set->from = from;
    metadata->bounds_uv = (scarp_area){.max = {1, 1}};
    if (ranged_file_starts_with(file, PMTILES_MAGIC, sizeof PMTILES_MAGIC - 1)) {
        return pmtiles_open(&set->archive, file, metadata, error);
    }
    if (ranged_file_starts_with(file, MBTILES_MAGIC, sizeof MBTILES_MAGIC - 1)) {
        return mbtiles_open(&set->database, file, metadata, error);
    }
    text_copy(metadata->pattern, from->url, URL_LIMIT);
    scarp_status status = from->is_template ? SCARP_OK : read_tilejson(set, file, error);
    const char *field = from->http ? url_unknown_field(metadata->pattern) : NULL;
    if (status == SCARP_OK && field) {
        char shown[32];
        text_copy(shown, field, (size_t)min_i64((int64_t)strcspn(field, "}") + 2, sizeof shown));
        return fail(error, SCARP_BAD_INPUT, "%s: %s is no field of a tile; write out its value",
                    from->name, shown);
    }
    if (strstr(metadata->pattern, "{q")) { // The quadkey of zoom 0 is empty.
        metadata->min_zoom = (int)max_i64(metadata->min_zoom, 1);
    }
    return status;
}

void tileset_close(tileset *set) {
    mbtiles_close(set->database);
}
