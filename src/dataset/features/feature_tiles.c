#include "dataset/features/feature_tiles.h"

#include "base/clock.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/features/vector_tile.h"
#include "dataset/remote/mercator.h"
#include "system/folders.h"
#include "system/text_buffer.h"

#include <stdlib.h>

#define EARTH_URL "https://tiles.openfreemap.org/planet"
#define EARTH_ATTRIBUTION "OpenFreeMap © OpenMapTiles Data from OpenStreetMap"

enum { FINEST_ZOOM = 14, VISITED_TILE_LIMIT = 20000, REST_MS = 60000 };

/// A tile spans at least this many texels. A server is asked for larger tiles, of fewer zooms.
enum { LOCAL_TILE_TEXELS = 256, REMOTE_TILE_TEXELS = 640 };
static const int REMOTE_ZOOMS[FINEST_ZOOM + 1] = {0, 0, 0, 3, 3, 3, 3, 7, 7, 7, 10, 10, 12, 12, 14};

static scarp_vec2 middle_uv(const feature_tiles *self) {
    return area_at(self->terrain_uv, 0.5, 0.5);
}

/// On the turn of the world that is nearest to `near_uv`.
static scarp_vec2 uv_at(const feature_tiles *self, scarp_vec2 at_m, scarp_vec2 near_uv) {
    scarp_degrees place = {0};
    scarp_dataset_to_degrees(self->dataset, at_m, &place);
    place.latitude_deg = clamp(place.latitude_deg, -85, 85);
    scarp_vec2 uv = mercator_uv(place);
    return (scarp_vec2){near_uv.x + remainder(uv.x - near_uv.x, 1), uv.z};
}

/// From `steps` points along each side. Empty if the area misses the terrain.
static scarp_area area_uv(const feature_tiles *self, scarp_area area_m, int steps) {
    scarp_dataset_info info = scarp_dataset_describe(self->dataset);
    scarp_vec2 middle = middle_uv(self);
    if (info.cols == 0) {
        return (scarp_area){
            {middle.x + area_m.min.x / self->world_m.x, middle.z + area_m.min.z / self->world_m.z},
            {middle.x + area_m.max.x / self->world_m.x, middle.z + area_m.max.z / self->world_m.z}};
    }
    scarp_area held_m = {{fmax(area_m.min.x, 0), fmax(area_m.min.z, 0)},
                         {fmin(area_m.max.x, (double)info.cols * info.spacing_m.x),
                          fmin(area_m.max.z, (double)info.rows * info.spacing_m.z)}};
    scarp_area found = NO_AREA;
    for (int i = 0; i < steps * steps && areas_touch(held_m, held_m); i++) {
        int row = i / steps;
        scarp_vec2 uv =
            uv_at(self, area_at(held_m, i % steps / (steps - 1.0), row / (steps - 1.0)), middle);
        found = area_enclose(found, (scarp_area){uv, uv});
    }
    return found;
}

static void measure_terrain(feature_tiles *self) {
    const double step_m = 100;
    scarp_vec2 origin = uv_at(self, (scarp_vec2){0}, (scarp_vec2){0.5, 0});
    self->terrain_uv = (scarp_area){origin, origin};
    if (scarp_dataset_describe(self->dataset).cols == 0) {
        scarp_vec2 next = uv_at(self, (scarp_vec2){step_m, step_m}, origin);
        self->world_m = (scarp_vec2){step_m / (next.x - origin.x), step_m / (next.z - origin.z)};
    } else {
        self->terrain_uv = area_uv(self, (scarp_area){.max = {INFINITY, INFINITY}}, 17);
        self->world_m = mercator_size_m(mercator_degrees(middle_uv(self)).latitude_deg);
    }
}

typedef struct tile_place {
    const feature_tiles *tiles;
    scarp_area area_uv;
} tile_place;

static scarp_vec2 to_metres(const void *user, scarp_vec2 in_tile) {
    const tile_place *place = user;
    const feature_tiles *self = place->tiles;
    scarp_area terrain = self->terrain_uv;
    scarp_vec2 uv = area_at(place->area_uv, in_tile.x, in_tile.z);
    scarp_vec2 held = {clamp(uv.x, terrain.min.x, terrain.max.x),
                       clamp(uv.z, terrain.min.z, terrain.max.z)};
    scarp_vec2 at_m = {0};
    if (terrain.min.x < terrain.max.x) {
        scarp_dataset_from_degrees(self->dataset, mercator_degrees(held), &at_m);
    }
    return (scarp_vec2){at_m.x + (uv.x - held.x) * self->world_m.x,
                        at_m.z + (uv.z - held.z) * self->world_m.z};
}

static scarp_status fetch(void *user, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error) {
    feature_tiles *self = user;
    return self->packed.entries ? packed_tiles_fetch(&self->packed, tile, bytes, size, error)
                                : tileset_fetch(&self->set, tile, bytes, size, error);
}

static void drop(void *tile) {
    vector_tile_free(tile);
}

static scarp_status load(void *user, tile_id tile, void *decoded, tile_content *content,
                         scarp_error *error) {
    feature_tiles *self = user;
    uint8_t *bytes = NULL;
    size_t size = 0;
    scarp_status status = fetch(self, tile, &bytes, &size, error);
    // A tile with nothing on it is often left out, though finer ones are there.
    *content = bytes ? CONTENT_TEXELS : CONTENT_BLANK;
    if (!bytes) {
        return status;
    }
    double side = ldexp(1, -tile.zoom);
    scarp_vec2 corner = {(double)tile.col * side, (double)tile.row * side};
    corner.x += round(middle_uv(self).x - corner.x - side / 2);
    tile_place place = {self, {corner, {corner.x + side, corner.z + side}}};
    tile_frame frame = {to_metres, &place, .name = (uint64_t)tile_pack(tile)};
    scarp_area land = place.area_uv;
    if (self->has_coast && mercator_clip(&land, self->set.metadata.bounds_uv)) {
        frame.land = (scarp_area){{(land.min.x - corner.x) / side, (land.min.z - corner.z) / side},
                                  {(land.max.x - corner.x) / side, (land.max.z - corner.z) / side}};
    }
    status = vector_tile_decode(bytes, size, &frame, decoded);
    free(bytes);
    if (status != SCARP_OK) {
        vector_tile_free(decoded);
        if (!self->packed.entries) {
            tileset_forget(&self->set, tile);
        }
        fail(error, status, "%s: tile %d/%lld/%lld is %s", self->from.name, tile.zoom,
             (long long)tile.col, (long long)tile.row,
             status == SCARP_NO_MEMORY ? "too large" : "no vector tile, or is damaged");
    }
    return status;
}

static void note_failure(feature_tiles *self, const scarp_error *cause) {
    if (atomic_exchange(&self->rest_until_ms, clock_ms() + (self->source.is_slow ? REST_MS : 0)) ==
        0) {
        report_note(&self->reporter, "warning: %s; going on without the map there", cause->message);
    }
}

/// The zoom that suits a query, and its tiles there.
static int tiles_for(const feature_tiles *self, const scarp_feature_query *query, scarp_box *box) {
    bool is_slow = self->source.is_slow;
    double tile_m = query->texel_m * (is_slow ? REMOTE_TILE_TEXELS : LOCAL_TILE_TEXELS);
    int zoom = (int)clamp(floor(log2(self->world_m.x / fmax(tile_m, 1))), 0, FINEST_ZOOM);
    int wanted = is_slow ? REMOTE_ZOOMS[zoom] : zoom;
    zoom = (int)clamp_i64(wanted, self->pyramid.min_zoom, self->pyramid.max_zoom);
    scarp_area uv = area_uv(self, query->area_m, 2);
    *box = areas_touch(uv, uv) ? tiles_under(zoom, uv) : (scarp_box){0};
    bool is_too_fine = is_slow && zoom > wanted + 1;
    *box = is_too_fine || box_area(*box) > VISITED_TILE_LIMIT ? (scarp_box){0} : *box;
    return zoom;
}

static bool request(void *user, const scarp_feature_query *query) {
    feature_tiles *self = user;
    scarp_box box;
    int zoom = tiles_for(self, query, &box);
    bool is_ready = true;
    for (int64_t i = 0; i < box_area(box) && clock_ms() >= self->rest_until_ms; i++) {
        scarp_error cause;
        tile_state state = tile_loader_request(self->loader, tile_in_box(zoom, box, i), &cause);
        is_ready &= state != TILE_LOADING;
        if (state == TILE_FAILED) {
            note_failure(self, &cause);
        }
    }
    return is_ready;
}

static void visit(void *user, const scarp_feature_query *query, scarp_feature_visitor *take,
                  void *context) {
    feature_tiles *self = user;
    scarp_box box;
    int zoom = tiles_for(self, query, &box);
    for (int64_t i = 0; i < box_area(box); i++) {
        tile_id id = tile_in_box(zoom, box, i);
        const void *held = tile_loader_acquire_filled(self->loader, id);
        scarp_error cause;
        if (!held && clock_ms() >= self->rest_until_ms &&
            tile_loader_acquire(self->loader, id, &held, &cause) == TILE_FAILED) {
            note_failure(self, &cause);
        }
        const vector_tile *tile = held;
        for (int j = tile ? tile->first[query->kind] : 0; tile && j < tile->first[query->kind + 1];
             j++) {
            if (areas_touch(tile->features[j].area_m, query->area_m)) {
                take(context, &tile->features[j]);
            }
        }
        tile_loader_release(self->loader, held);
    }
}

/// An extract that was made without the coastline has no sea even on its coarsest tile.
static scarp_status find_coast(feature_tiles *self, scarp_error *error) {
    vector_tile tile = {0};
    tile_content content = CONTENT_NONE;
    scarp_status status =
        load(self, tile_at(self->pyramid.min_zoom, middle_uv(self)), &tile, &content, error);
    if (status == SCARP_OK) {
        self->has_coast = tile.first[SCARP_FEATURE_SEA + 1] > tile.first[SCARP_FEATURE_SEA];
        vector_tile_free(&tile);
    }
    return status;
}

static scarp_status open_set(feature_tiles *self, const char *path, scarp_error *error) {
    tileset_metadata *metadata = &self->set.metadata;
    if (scarp_dataset_path_kind(path) == SCARP_PATH_PACK) {
        url_redact(path, self->from.name, sizeof self->from.name);
        return packed_tiles_open(&self->packed, path, metadata, error);
    }
    if (strcmp(path, "earth") == 0 && !path_exists(path)) {
        path = getenv("SCARP_FEATURES_URL");
        if (!path || !path[0]) {
            path = EARTH_URL;
            text_copy(metadata->attribution, EARTH_ATTRIBUTION, ATTRIBUTION_LIMIT);
        }
    }
    self->source.is_slow = url_is_http(path);
    if (self->source.is_slow) {
        url_redact(path, self->from.name, sizeof self->from.name);
        report_note(&self->reporter, "features: connecting to %s", self->from.name);
    }
    metadata->max_zoom = FINEST_ZOOM;
    scarp_status status = endpoint_open(&self->from, path, error);
    return status == SCARP_OK ? tileset_open(&self->set, &self->from, error) : status;
}

static scarp_status start_loading(feature_tiles *self, scarp_error *error) {
    const tileset_metadata *metadata = &self->set.metadata;
    if (scarp_dataset_describe(self->dataset).body != SCARP_BODY_EARTH) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "%s: `features_path` needs a terrain that is georeferenced on Earth",
                    self->from.name);
    }
    measure_terrain(self);
    scarp_area overlap = self->terrain_uv;
    if (overlap.min.x < overlap.max.x && !mercator_clip(&overlap, metadata->bounds_uv)) {
        return fail(error, SCARP_BAD_ARGUMENT, "%s: none of this map is on the terrain",
                    self->from.name);
    }
    enum { TILE_PX = 6 }; // Makes room for a `vector_tile`.
    _Static_assert(sizeof(vector_tile) <= sizeof(uint32_t[TILE_PX][TILE_PX]), "It must fit");
    self->pyramid =
        (tile_pyramid){self->from.name,
                       TILE_PX,
                       (int)min_i64(metadata->min_zoom, metadata->max_zoom),
                       (int)min_i64(metadata->max_zoom, max_i64(metadata->min_zoom, FINEST_ZOOM)),
                       .bounds_uv = metadata->bounds_uv,
                       true,
                       true,
                       load,
                       self,
                       drop};
    for (int zoom = 0; zoom <= ZOOM_LIMIT; zoom++) {
        self->pyramid.size_px[zoom] =
            (scarp_texel){(int64_t)TILE_PX << zoom, (int64_t)TILE_PX << zoom};
    }
    self->source = (scarp_feature_source){visit, self, request, self->source.is_slow};
    self->loader = tile_loader_create(&self->pyramid);
    return self->loader ? find_coast(self, error) : fail_memory(error, self->from.name);
}

scarp_status feature_tiles_open(feature_tiles **opened, const scarp_dataset *dataset,
                                const scarp_dataset_desc *desc, bool required, scarp_error *error) {
    const char *path = desc->features_path;
    bool is_own = !path && desc->path_count == 1 &&
                  scarp_dataset_path_kind(desc->paths[0]) == SCARP_PATH_PACK;
    *opened = NULL;
    if (!is_own && (!path || strcmp(path, "none") == 0)) {
        return SCARP_OK;
    }
    feature_tiles *self = calloc(1, sizeof *self);
    if (!self) {
        return fail(error, SCARP_NO_MEMORY, "out of memory");
    }
    self->dataset = dataset;
    self->reporter = desc->reporter;
    scarp_error cause;
    scarp_status status = open_set(self, is_own ? desc->paths[0] : path, &cause);
    bool has_any = self->set.from || self->packed.entries;
    status = status == SCARP_OK && has_any ? start_loading(self, &cause) : status;
    if (status == SCARP_OK && has_any) {
        if (self->set.metadata.attribution[0]) {
            report_note(&self->reporter, "features: %s", self->set.metadata.attribution);
        }
        *opened = self;
        return SCARP_OK;
    }
    if (status != SCARP_OK && self->source.is_slow && !required && status != SCARP_BAD_ARGUMENT) {
        note_failure(self, &cause);
        status = SCARP_OK;
    }
    feature_tiles_close(self);
    return status == SCARP_OK ? SCARP_OK : fail(error, status, "%s", cause.message);
}

void feature_tiles_close(feature_tiles *tiles) {
    if (tiles) {
        http_stop(tiles->from.http);
        tile_loader_destroy(tiles->loader);
        packed_tiles_close(&tiles->packed);
        tileset_close(&tiles->set);
        endpoint_close(&tiles->from);
        free(tiles);
    }
}

packing_desc feature_tiles_packing(feature_tiles *tiles, const scarp_reporter *reporter) {
    scarp_area bounds_uv = tiles->terrain_uv;
    mercator_clip(&bounds_uv, tiles->set.metadata.bounds_uv);
    double turns = floor(bounds_uv.min.x);
    bounds_uv.min.x -= turns;
    bounds_uv.max.x -= turns;
    return (packing_desc){fetch,     tiles,   tiles->pyramid.min_zoom, tiles->pyramid.max_zoom,
                          bounds_uv, reporter};
}
