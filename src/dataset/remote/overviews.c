#include "dataset/remote/overviews.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/import/formats.h"
#include "dataset/import/georeference.h"

enum {
    TILE_PX = 512, ///< The usual block of a cloud-optimised GeoTIFF.
    COARSEST_SIDE_LIMIT = 4096,
    SMALL_BYTES = 2 << 20,
    WHOLE_BYTES_LIMIT = 256 << 20,
    STRIP_BLOCK_BYTES = 1 << 20, ///< A tile needs hundreds of strips, which lie one after another.
};

bool overviews_can_read(const ranged_file *file) {
    return ranged_file_starts_with(file, "II*", 3) || ranged_file_starts_with(file, "II+", 3) ||
           ranged_file_starts_with(file, "MM\0", 3);
}

static scarp_status load_tile(void *user, tile_id tile, void *texels, tile_content *content,
                              scarp_error *error) {
    overviews *set = user;
    raster *grid = &set->rasters[set->pyramid.max_zoom - tile.zoom];
    scarp_box box = {{tile.col * TILE_PX, tile.row * TILE_PX},
                     {min_i64((tile.col + 1) * TILE_PX, grid->cols),
                      min_i64((tile.row + 1) * TILE_PX, grid->rows)}};
    int failures = set->stream.failure_count;
    *content = CONTENT_TEXELS;
    scarp_status status = raster_read(grid, set->pyramid.colour, box, texels, TILE_PX, error);
    return gdal_stream_check(&set->stream, failures, status, error);
}

/// GDAL keeps what the stored values mean with the first raster alone.
static void inherit_meaning(raster *overview, const raster *first) {
    overview->scale = first->scale;
    overview->offset_m = first->offset_m;
    overview->unit = first->unit;
    overview->has_nodata = first->has_nodata;
    overview->nodata = first->nodata;
    overview->white = first->white;
}

/// Returns how many rasters there are. None is needed beyond the first that fits a tile.
static int open_coarser(overviews *set, raster_request request) {
    scarp_dataset_desc quiet = *request.desc;
    quiet.reporter = (scarp_reporter){0};
    request.desc = &quiet;
    for (request.overview = 1; request.overview <= ZOOM_LIMIT; request.overview++) {
        raster *next = &set->rasters[request.overview];
        if (max_i64(next[-1].cols, next[-1].rows) <= TILE_PX ||
            raster_open_virtual(next, set->pyramid.name, request, NULL) != SCARP_OK) {
            break;
        }
    }
    return request.overview;
}

scarp_status overviews_open(overviews *set, const ranged_file *file, bool imagery,
                            const scarp_dataset_desc *desc, scarp_error *error) {
    tile_pyramid *pyramid = &set->pyramid;
    raster *first = set->rasters;
    *pyramid = (tile_pyramid){file->name,        TILE_PX,           .bounds_uv.max = {1, 1},
                              .colour = imagery, .load = load_tile, .user = set};
    gdal_stream_open(&set->stream, file);
    raster_request request = {desc, pyramid->colour, .gdal_name = set->stream.gdal_name};
    scarp_status status = raster_open_virtual(first, pyramid->name, request, error);
    int count = status == SCARP_OK ? open_coarser(set, request) : 0;
    if ((status = gdal_stream_check(&set->stream, 0, status, error)) != SCARP_OK) {
        return status;
    }
    set->stream.block_bytes = first->in_strips ? STRIP_BLOCK_BYTES : HEAD_BYTES;
    bool streams_well = count > 1 && !first->in_strips;
    set->is_small = !imagery && first->cols * first->rows <= MEMORY_SAMPLES &&
                    file->size_bytes <= (streams_well ? SMALL_BYTES : WHOLE_BYTES_LIMIT);
    set->lacks_overviews =
        max_i64(first[count - 1].cols, first[count - 1].rows) > COARSEST_SIDE_LIMIT;
    pyramid->max_zoom = count - 1;
    for (int i = 0; i < count; i++) {
        pyramid->size_px[count - 1 - i] = (scarp_texel){first[i].cols, first[i].rows};
    }
    return SCARP_OK;
}

scarp_status overviews_resolve(overviews *set, const scarp_dataset_desc *desc, scarp_error *error) {
    const tile_pyramid *pyramid = &set->pyramid;
    raster *first = set->rasters;
    scarp_status status =
        pyramid->colour ? SCARP_OK : georeference_resolve(first, desc, &set->metadata, error);
    for (int i = 1; i <= pyramid->max_zoom; i++) {
        inherit_meaning(&first[i], first);
    }
    set->metadata.info.cols = first->cols;
    set->metadata.info.rows = first->rows;
    set->metadata.georef = first->georef;
    if (first->georef.known && first->georef.wkt && (pyramid->colour || desc->has_bbox)) {
        set->from_degrees = crs_transform_create("EPSG:4326", first->georef.wkt);
    }
    return status;
}

void overviews_close(overviews *set) {
    crs_transform_destroy(set->from_degrees);
    for (int i = 0; i <= ZOOM_LIMIT; i++) {
        raster_close(&set->rasters[i]);
    }
    gdal_stream_close(&set->stream);
}

// Unless no-data is a tagged number, GDAL's default filter spreads it, so that each overview loses
// a few more of its pixels along a coast.
int overviews_coarsest_with_coasts(const overviews *set) {
    const scarp_texel *size_px = set->pyramid.size_px;
    bool spreads = !set->rasters->has_nodata || isnan(set->rasters->nodata);
    int zoom = 0;
    while (spreads && zoom < set->pyramid.max_zoom &&
           max_i64(size_px[zoom + 1].x, size_px[zoom + 1].z) <= COARSEST_SIDE_LIMIT) {
        zoom++;
    }
    return zoom;
}

scarp_vec2 overviews_uv(const overviews *set, scarp_degrees place) {
    const raster *first = set->rasters;
    if (!set->from_degrees) {
        return (scarp_vec2){NAN, NAN};
    }
    scarp_vec2 at = georef_find(
        &first->georef, crs_transform_point(set->from_degrees,
                                            (scarp_vec2){place.longitude_deg, place.latitude_deg}));
    return (scarp_vec2){(at.x + 0.5) / (double)first->cols, (at.z + 0.5) / (double)first->rows};
}
