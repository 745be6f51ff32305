#include "dataset/features/packed_tiles.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/pack/format.h"
#include "dataset/raster/jobs.h"
#include "dataset/remote/compression.h"

#include <stdlib.h>
#include <zstd.h>

enum { TILE_LIMIT = 200000 };

/// Stored as it is, after the index, at the end of the file.
typedef struct packed_footer {
    scarp_area bounds_uv;
    int64_t count;
    uint16_t min_zoom, max_zoom;
    uint32_t checksum; ///< Of the index and the bytes before it.
    char magic[8];
} packed_footer;

#define MAGIC "SCARPMAP"

static uint32_t checksum_of(const packed_entry *entries, const packed_footer *footer) {
    return pack_checksum(entries, (size_t)footer->count * sizeof *entries) ^
           pack_checksum(footer, offsetof(packed_footer, checksum));
}

scarp_status packed_tiles_open(packed_tiles *tiles, const char *path, tileset_metadata *metadata,
                               scarp_error *error) {
    pack_header header = {0};
    input_file *file = &tiles->file;
    scarp_status status = input_file_open(file, path, error);
    status = status == SCARP_OK ? pack_header_read(file, &header, error) : status;
    free(header.metadata.georef.wkt);
    free(header.metadata.notes.shapes);
    if (status != SCARP_OK || file->size_bytes == header.file_bytes) {
        return status;
    }
    packed_footer footer = {0};
    int64_t end = file->size_bytes - (int64_t)sizeof footer;
    input_file_read(file, end, &footer, sizeof footer, NULL);
    bool is_whole = memcmp(footer.magic, MAGIC, sizeof footer.magic) == 0 && footer.count >= 0 &&
                    footer.count <= TILE_LIMIT && footer.max_zoom <= ZOOM_LIMIT;
    size_t size = is_whole ? (size_t)footer.count * sizeof *tiles->entries : 0;
    if (!(tiles->entries = calloc(1, size + 1))) {
        return fail_memory(error, path);
    }
    if (!is_whole || input_file_read(file, end - (int64_t)size, tiles->entries, size, NULL) ||
        footer.checksum != checksum_of(tiles->entries, &footer)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its map is damaged or cut short; `features_path` none opens the rest",
                    path);
    }
    tiles->count = footer.count;
    metadata->min_zoom = footer.min_zoom;
    metadata->max_zoom = footer.max_zoom;
    metadata->bounds_uv = footer.bounds_uv;
    return SCARP_OK;
}

void packed_tiles_close(packed_tiles *tiles) {
    input_file_close(&tiles->file);
    free(tiles->entries);
}

static int compare_names(const void *one, const void *other) {
    return (*(const int64_t *)one > *(const int64_t *)other) -
           (*(const int64_t *)one < *(const int64_t *)other);
}

scarp_status packed_tiles_fetch(const packed_tiles *tiles, tile_id tile, uint8_t **bytes,
                                size_t *size, scarp_error *error) {
    const packed_entry *entry = bsearch(&(int64_t){tile_pack(tile)}, tiles->entries,
                                        (size_t)tiles->count, sizeof *entry, compare_names);
    *size = entry ? (size_t)clamp_i64(entry->size_bytes, 1, HTTP_BODY_LIMIT) : 0;
    *bytes = entry ? malloc(*size) : NULL;
    if (entry && (!*bytes || input_file_read(&tiles->file, entry->offset, *bytes, *size, NULL) ||
                  !decompress(bytes, size))) {
        free(*bytes);
        *bytes = NULL;
        return fail(error, SCARP_BAD_INPUT, "%s: a tile of its map is damaged", tiles->file.path);
    }
    return SCARP_OK;
}

/// Writes the names in their order, unless `entries` is NULL, and returns their number.
static int64_t list_tiles(const packing_desc *desc, packed_entry *entries) {
    int64_t count = 0;
    for (int zoom = desc->min_zoom; zoom <= desc->max_zoom; zoom++) {
        scarp_box box = tiles_under(zoom, desc->bounds_uv);
        for (int64_t i = 0; entries && i < box_area(box); i++) {
            entries[count + i].name = tile_pack(tile_in_box(zoom, box, i));
        }
        count += box_area(box);
    }
    if (entries) {
        qsort(entries, (size_t)count, sizeof *entries, compare_names);
    }
    return count;
}

scarp_status packed_tiles_check(const packing_desc *desc, const char *path, scarp_error *error) {
    int64_t count = list_tiles(desc, NULL);
    return count <= TILE_LIMIT
               ? SCARP_OK
               : fail(error, SCARP_BAD_INPUT,
                      "%s: the map would take %lld tiles, and the limit is %d; choose a smaller "
                      "region, or `features_path` none",
                      path, (long long)count, TILE_LIMIT);
}

typedef struct tile_packing {
    const packing_desc *desc;
    atomic_file *file;
    packed_entry *entries;
    int64_t kept;
} tile_packing;

typedef struct packed_bytes {
    void *bytes;
    size_t size;
} packed_bytes;

static void free_bytes(void *scratch) {
    free(((packed_bytes *)scratch)->bytes);
    *(packed_bytes *)scratch = (packed_bytes){0};
}

static scarp_status fetch_tile(void *user, int64_t job, void *scratch, scarp_error *error) {
    const tile_packing *packing = user;
    packed_bytes *packed = scratch;
    uint8_t *bytes = NULL;
    size_t size = 0;
    free_bytes(packed);
    scarp_status status = packing->desc->fetch(
        packing->desc->user, tile_unpack(packing->entries[job].name), &bytes, &size, error);
    if (bytes) {
        ZSTD_CCtx *context = ZSTD_createCCtx();
        packed->bytes = context ? malloc(ZSTD_compressBound(size)) : NULL;
        if (packed->bytes) {
            ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
            packed->size =
                ZSTD_compress2(context, packed->bytes, ZSTD_compressBound(size), bytes, size);
        }
        ZSTD_freeCCtx(context);
        free(bytes);
        status = packed->bytes && !ZSTD_isError(packed->size)
                     ? SCARP_OK
                     : fail_memory(error, packing->file->draft.path);
    }
    return status;
}

/// It overwrites only entries whose jobs are done.
static scarp_status append_tile(void *user, int64_t job, void *scratch, scarp_error *error) {
    tile_packing *packing = user;
    const packed_bytes *packed = scratch;
    if (!packed->bytes) {
        return SCARP_OK;
    }
    packing->entries[packing->kept++] = (packed_entry){
        packing->entries[job].name, packing->file->draft.size_bytes, (int64_t)packed->size};
    return atomic_file_append(packing->file, packed->bytes, packed->size, error);
}

scarp_status packed_tiles_write(atomic_file *file, const packing_desc *desc, scarp_error *error) {
    tile_packing packing = {
        desc, file, .entries = calloc((size_t)list_tiles(desc, NULL) + 1, sizeof(packed_entry))};
    if (!packing.entries) {
        return fail_memory(error, file->draft.path);
    }
    scarp_status status = jobs_run(&(jobs_desc){list_tiles(desc, packing.entries), &packing,
                                                sizeof(packed_bytes), fetch_tile, append_tile,
                                                free_bytes, desc->reporter, "packing the map"},
                                   error);
    packed_footer footer = {desc->bounds_uv, packing.kept, (uint16_t)desc->min_zoom,
                            .max_zoom = (uint16_t)desc->max_zoom};
    memcpy(footer.magic, MAGIC, sizeof footer.magic);
    footer.checksum = checksum_of(packing.entries, &footer);
    if (status == SCARP_OK) {
        status = atomic_file_append(file, packing.entries,
                                    (size_t)packing.kept * sizeof(packed_entry), error);
    }
    free(packing.entries);
    return status == SCARP_OK ? atomic_file_append(file, &footer, sizeof footer, error) : status;
}
