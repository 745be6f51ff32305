#include "dataset/pack/reader.h"

#include "base/box.h"
#include "base/clock.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/pack/decoder_pool.h"
#include "system/tile_cache.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /// 25 MiB: the leading edges of a dozen levels, and the tiles ahead of them.
    SLOTS_PER_LAYER = 384,
    KNOWN_RANGE_BITS = 12,
};

/// After a failed read, readers are told to ask again, with exponential backoff.
#define FIRST_RETRY_MS 100.0
#define LONGEST_RETRY_MS 30e3

typedef struct cached_tile {
    decoded_tile texels;
    scarp_status fault; ///< Unless it is SCARP_OK, the texels are made from a coarser level.
} cached_tile;

typedef struct layer_view {
    pack_reader *pack;
    pack_layer layer;
    const pyramid_shape *shape;
} layer_view;

typedef struct cached_ranges {
    int64_t entry_offset; ///< 0 if empty.
    tile_ranges ranges;
} cached_ranges;

struct pack_reader {
    input_file file;
    pack_header header;
    pack_layout layout;
    layer_view views[LAYER_COUNT];
    tile_cache *cache;
    decoder_pool decoders;
    scarp_reporter reporter;
    atomic_bool warned_of_damage, warned_of_reading;
    _Atomic double retry_ms; ///< When to report a change, so that ground is read again; or 0.
    _Atomic uint64_t revision;
    bool disposable; ///< It can be made again.
    atomic_bool removed;
    pthread_mutex_t known_lock;
    cached_ranges known[1 << KNOWN_RANGE_BITS];
};

/// A file that is overwritten in place has entries that are valid, but of another terrain.
static scarp_status check_not_overwritten(const pack_reader *pack) {
    uint32_t checksum = 0;
    int64_t offset = pack->layout.index_offset[0] - (int64_t)sizeof checksum;
    scarp_status status = input_file_read(&pack->file, offset, &checksum, sizeof checksum, NULL);
    return status == SCARP_OK && checksum != pack->header.checksum ? SCARP_BAD_INPUT : status;
}

/// What to tell the user of a tile that has this `fault`.
static const char *handle_fault(pack_reader *pack, scarp_status fault) {
    if (fault == SCARP_IO_FAILED) {
        return "the pack cannot be read at the moment";
    }
    if (!pack->disposable) {
        return check_not_overwritten(pack) == SCARP_BAD_INPUT
                   ? "the pack was overwritten while it was open"
                   : "the pack is damaged";
    }
    if (!atomic_exchange(&pack->removed, true)) {
        path_remove(pack->file.path);
    }
    return "the cached pack, which the next run makes anew, is damaged";
}

static scarp_status read_entry(const pack_reader *pack, int64_t offset, pack_entry *entry) {
    uint8_t bytes[PACK_ENTRY_BYTES];
    scarp_status status = input_file_read(&pack->file, offset, bytes, sizeof bytes, NULL);
    if (status != SCARP_OK) {
        return status;
    }
    return pack_entry_load(bytes, offset, entry) ? check_not_overwritten(pack) : SCARP_BAD_INPUT;
}

/// Where a tile's quarter starts among its parent's texels.
static int quarter_start(tile_key key) {
    return (int)(key.z % 2 * TILE_SIDE + key.x % 2) * (TILE_CELLS / 2);
}

static scarp_status decode(const layer_view *view, tile_key key, const cached_tile *parent,
                           decoded_tile *tile) {
    pack_reader *pack = view->pack;
    pack_entry entry;
    scarp_status status =
        read_entry(pack, pack_entry_offset(&pack->layout, view->layer, key), &entry);
    if (status != SCARP_OK) {
        return status;
    }
    if (entry.size_bytes > TILE_BYTES_LIMIT || entry.offset > pack->header.file_bytes) {
        return SCARP_BAD_INPUT;
    }
    decoder *tools = decoder_pool_acquire(&pack->decoders);
    size_t size = entry.size_bytes;
    status = input_file_read(&pack->file, entry.offset, tools->bytes, size, NULL);
    bool whole = status == SCARP_OK && pack_checksum(tools->bytes, size) == entry.checksum;
    if (whole && view->layer == LAYER_IMAGERY) {
        whole = tile_decode_imagery(&tools->coder, tools->bytes, size, tile);
    } else if (whole) {
        const float *quarter_m = parent ? parent->texels.heights_m + quarter_start(key) : NULL;
        whole = tile_decode_heights(&tools->coder, tools->bytes, size, quarter_m, tile);
    }
    decoder_pool_release(&pack->decoders, tools);
    return status == SCARP_OK && !whole ? SCARP_BAD_INPUT : status;
}

/// Enlarges the parent's quarter. With no parent, it is level ground or clear imagery.
static void upsample_parent(const layer_view *view, tile_key key, const cached_tile *parent,
                            decoded_tile *tile) {
    memset(tile, 0, sizeof *tile);
    for (int i = 0; i < TILE_SAMPLES; i++) {
        int x = i % TILE_SIDE;
        int z = i / TILE_SIDE;
        int from = quarter_start(key) + z / 2 * TILE_SIDE + x / 2;
        if (view->layer == LAYER_HEIGHTS && parent) {
            const float *north_m = &parent->texels.heights_m[from];
            const float *south_m = z % 2 ? north_m + TILE_SIDE : north_m;
            tile->heights_m[i] =
                ((north_m[0] + north_m[x % 2]) + (south_m[0] + south_m[x % 2])) / 4;
        } else if (view->layer == LAYER_HEIGHTS) {
            tile->heights_m[i] = (float)view->pack->header.metadata.info.min_m;
        } else if (parent) {
            memcpy(tile->rgba[i], parent->texels.rgba[from], 4);
        }
    }
}

/// A read that failed may work the next time, so its stand-in is kept only while it is held.
static void release_tile(pack_reader *pack, const cached_tile *tile) {
    tile_cache_release(pack->cache, tile, tile && tile->fault != SCARP_IO_FAILED);
}

/// Always gives a tile. No slot is held while the parent is fetched, so threads cannot deadlock.
static const cached_tile *acquire_tile(const layer_view *view, tile_key key) {
    pack_reader *pack = view->pack;
    int64_t name = pack_entry_offset(&pack->layout, view->layer, key);
    cached_tile *tile = tile_cache_acquire(pack->cache, name, NULL);
    bool dependent = pack_tile_is_dependent(&pack->layout, view->layer, key);
    for (scarp_status fault = SCARP_OK; !tile;) {
        const cached_tile *parent = NULL;
        if ((dependent || fault != SCARP_OK) && key.level + 1 < view->shape->level_count) {
            parent = acquire_tile(view, (tile_key){key.level + 1, key.x / 2, key.z / 2});
        }
        bool to_decode = false;
        tile = tile_cache_acquire(pack->cache, name, &to_decode);
        if (to_decode) {
            tile->fault = parent && parent->fault != SCARP_OK && fault != SCARP_IO_FAILED
                              ? parent->fault
                              : fault;
            if (tile->fault != SCARP_OK) {
                upsample_parent(view, key, parent, &tile->texels);
            } else {
                fault = decode(view, key, parent, &tile->texels);
            }
            bool made = tile->fault != SCARP_OK || fault == SCARP_OK;
            tile_cache_finish(pack->cache, tile, made);
            tile = made ? tile : NULL;
        }
        release_tile(pack, parent);
    }
    return tile;
}

/// The texels from `first` up to `end` along one axis, which all lie in one tile.
typedef struct run {
    int64_t tile, first, end;
} run;

/// A request for texels. Past the last level they are picked from it, and past an edge they repeat.
typedef struct gather_request {
    const layer_view *view;
    int level;
    int64_t step;
    scarp_texel tiles;
    scarp_box box;
    uint8_t *texels; ///< NULL to only bring the tiles into the cache.
    ptrdiff_t stride;
    bool unfilled; ///< Gives NaN for filled voids.
} gather_request;

static int64_t stored_texel(const gather_request *request, int64_t texel, int64_t tile_count) {
    return clamp_i64(texel * request->step, 0, tile_count * TILE_CELLS);
}

static run run_from(const gather_request *request, int64_t first, int64_t limit,
                    int64_t tile_count) {
    int64_t tile = min_i64(stored_texel(request, first, tile_count) / TILE_CELLS, tile_count - 1);
    // The shared last texel is taken from this tile, which often saves decoding the next.
    int64_t end = tile + 1 == tile_count ? limit : (tile + 1) * TILE_CELLS + 1;
    return (run){tile, first, min_i64(end, limit)};
}

static void copy_out(const gather_request *request, run across, run down,
                     const decoded_tile *tile) {
    bool straight = request->step == 1 && across.first >= 0 &&
                    across.end <= (across.tile + 1) * TILE_CELLS + 1 &&
                    !(request->unfilled && tile->has_voids);
    for (int64_t z = down.first; z < down.end; z++) {
        uint8_t *out = request->texels + 4 * ((z - request->box.min.z) * request->stride +
                                              across.first - request->box.min.x);
        int64_t row =
            (stored_texel(request, z, request->tiles.z) - down.tile * TILE_CELLS) * TILE_SIDE -
            across.tile * TILE_CELLS;
        if (straight) {
            memcpy(out, &tile->heights_m[row + across.first],
                   4 * (size_t)(across.end - across.first));
        }
        for (int64_t x = across.first; !straight && x < across.end; x++, out += 4) {
            int64_t i = row + stored_texel(request, x, request->tiles.x);
            bool hidden = request->unfilled && tile->filled_bits[i / 8] >> i % 8 & 1;
            memcpy(out, hidden ? &(float){NAN} : &tile->heights_m[i], 4);
        }
    }
}

/// Returns a fault of the tiles that it came from: a failed read, before any damage.
static scarp_status gather(gather_request request) {
    int asked = request.level;
    request.level = (int)min_i64(asked, request.view->shape->level_count - 1);
    request.step = INT64_C(1) << (asked - request.level);
    request.tiles = pyramid_tiles(request.view->shape, request.level);
    scarp_status fault = SCARP_OK;
    for (run down = {.end = request.box.min.z}; down.end < request.box.max.z;) {
        down = run_from(&request, down.end, request.box.max.z, request.tiles.z);
        for (run across = {.end = request.box.min.x}; across.end < request.box.max.x;) {
            across = run_from(&request, across.end, request.box.max.x, request.tiles.x);
            const cached_tile *tile =
                acquire_tile(request.view, (tile_key){request.level, across.tile, down.tile});
            if (request.texels) {
                copy_out(&request, across, down, &tile->texels);
            }
            fault = fault == SCARP_IO_FAILED || tile->fault == SCARP_OK ? fault : tile->fault;
            release_tile(request.view->pack, tile);
        }
    }
    return fault;
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    const layer_view *view = user;
    pack_reader *pack = view->pack;
    scarp_status fault = gather(
        (gather_request){view, level, .box = box, .texels = texels, .stride = box_width(box)});
    bool is_unread = fault == SCARP_IO_FAILED;
    if (is_unread && pack->retry_ms == 0) {
        pack->retry_ms =
            clock_ms() + fmin(FIRST_RETRY_MS * exp2((double)pack->revision), LONGEST_RETRY_MS);
    }
    if (fault != SCARP_OK &&
        !atomic_exchange(is_unread ? &pack->warned_of_reading : &pack->warned_of_damage, true)) {
        report_note(&pack->reporter, "%s: warning: %s, so some ground has less detail",
                    pack->file.path, handle_fault(pack, fault));
    }
}

/// A disk or a share that fails does so as a whole, so all of the ground is named.
static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    (void)capacity;
    pack_reader *pack = ((const layer_view *)user)->pack;
    double retry_ms = pack->retry_ms;
    if (retry_ms > 0 && clock_ms() >= retry_ms &&
        atomic_compare_exchange_strong(&pack->retry_ms, &retry_ms, 0)) {
        pack->revision++;
    }
    uint64_t newest = pack->revision;
    if (*revision >= newest) {
        return 0;
    }
    *revision = newest;
    areas_m[0] = (scarp_area){{-1e15, -1e15}, {1e15, 1e15}};
    return 1;
}

static void prefetch(void *user, int level, scarp_box box) {
    // More than this would push out the tiles that are in use.
    const int64_t most_tiles = SLOTS_PER_LAYER / 4;
    if (level >= 0 && level <= 30 &&
        (box_width(box) / TILE_CELLS + 1) * (box_height(box) / TILE_CELLS + 1) <= most_tiles) {
        gather((gather_request){user, level, .box = box});
    }
}

static bool find_ranges(void *user, tile_key key, tile_ranges *ranges) {
    pack_reader *pack = user;
    int64_t offset = pack_entry_offset(&pack->layout, LAYER_HEIGHTS, key);
    cached_ranges *known =
        &pack->known[(uint64_t)offset * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KNOWN_RANGE_BITS)];
    pthread_mutex_lock(&pack->known_lock);
    bool found = known->entry_offset == offset;
    if (found) {
        *ranges = known->ranges;
    }
    pthread_mutex_unlock(&pack->known_lock);
    pack_entry entry;
    if (found || read_entry(pack, offset, &entry) != SCARP_OK) {
        return found;
    }
    pthread_mutex_lock(&pack->known_lock);
    *known = (cached_ranges){offset, entry.ranges};
    pthread_mutex_unlock(&pack->known_lock);
    *ranges = entry.ranges;
    return true;
}

static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    const layer_view *view = user;
    return pyramid_range(view->shape, level, box, find_ranges, view->pack, found);
}

/// Holds on to the levels of one tile, so that something is left to draw if the file goes away.
static void pin_overview(const layer_view *view) {
    for (int level = view->shape->level_count - 1; level >= 0; level--) {
        scarp_texel tiles = pyramid_tiles(view->shape, level);
        const cached_tile *tile =
            tiles.x * tiles.z == 1 ? acquire_tile(view, (tile_key){.level = level}) : NULL;
        if (tile && tile->fault == SCARP_IO_FAILED) {
            release_tile(view->pack, tile);
        }
    }
}

pack_reader *pack_reader_open(input_file *file, const scarp_reporter *reporter,
                              scarp_error *error) {
    pack_reader *pack = calloc(1, sizeof *pack);
    if (!pack) {
        fail_memory(error, file->path);
        input_file_close(file);
        return NULL;
    }
    pack->file = *file;
    *file = (input_file){0};
    pack->reporter = *reporter;
    if (pack_header_read(&pack->file, &pack->header, error) != SCARP_OK) {
        pack_reader_close(pack);
        return NULL;
    }
    pack->layout = pack_layout_make(&pack->header.metadata);
    int64_t slot_count = 0;
    for (pack_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const pyramid_shape *shape = &pack->layout.shapes[layer];
        slot_count += min_i64(shape->first_tile[shape->level_count], SLOTS_PER_LAYER);
    }
    pack->cache = tile_cache_create((int)slot_count, sizeof(cached_tile));
    pthread_mutex_init(&pack->known_lock, NULL);
    if (!decoder_pool_init(&pack->decoders) || !pack->cache) {
        fail_memory(error, pack->file.path);
        pack_reader_close(pack);
        return NULL;
    }
    for (pack_layer layer = 0; layer < LAYER_COUNT; layer++) {
        pack->views[layer] = (layer_view){pack, layer, &pack->layout.shapes[layer]};
        pin_overview(&pack->views[layer]);
    }
    return pack;
}

void pack_reader_close(pack_reader *pack) {
    if (pack) {
        tile_cache_destroy(pack->cache);
        decoder_pool_free(&pack->decoders);
        pthread_mutex_destroy(&pack->known_lock);
        input_file_close(&pack->file);
        free(pack->header.metadata.georef.wkt);
        free(pack->header.metadata.notes.shapes);
        free(pack);
    }
}

void pack_reader_remove_if_damaged(pack_reader *pack) {
    pack->disposable = true;
}

const pack_header *pack_reader_header(const pack_reader *pack) {
    return &pack->header;
}

scarp_source pack_reader_source(pack_reader *pack, pack_layer layer) {
    return (scarp_source){.fill = fill,
                          .user = &pack->views[layer],
                          .cols = pack->layout.shapes[layer].cols,
                          .rows = pack->layout.shapes[layer].rows,
                          .range = layer == LAYER_HEIGHTS ? range : NULL,
                          .prefetch = prefetch,
                          .changed_areas = changed_areas};
}

scarp_status pack_reader_read(pack_reader *pack, pack_layer layer, scarp_box box, void *texels,
                              ptrdiff_t stride, scarp_error *error) {
    scarp_status fault =
        gather((gather_request){&pack->views[layer], .box = box, .texels = texels, .stride = stride,
                                .unfilled = layer == LAYER_HEIGHTS});
    if (fault == SCARP_OK) {
        return SCARP_OK;
    }
    return fail(error, fault, "%s: %s near column %" PRId64 ", row %" PRId64, pack->file.path,
                handle_fault(pack, fault), box.min.x, box.min.z);
}
