#include "dataset/remote/pmtiles.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/remote/compression.h"
#include "system/byte_cursor.h"
#include "system/text_buffer.h"

#include <stdlib.h>

enum { COMPRESSION_NONE = 1, COMPRESSION_GZIP, COMPRESSION_BROTLI, COMPRESSION_ZSTD };
enum { TYPE_VECTOR = 1 };
enum { DIRECTORY_DEPTH = 4 };

typedef struct directory_entry {
    uint64_t number;
    uint64_t run; ///< How many tiles from `number` on are this one; 0 for a leaf directory.
    byte_span span;
} directory_entry;

uint64_t pmtiles_number(tile_id tile) {
    uint64_t x = (uint64_t)tile.col;
    uint64_t y = (uint64_t)tile.row;
    uint64_t number = ((UINT64_C(1) << 2 * tile.zoom) - 1) / 3;
    for (uint64_t half = UINT64_C(1) << tile.zoom >> 1; half > 0; half /= 2) {
        bool east = x & half;
        bool south = y & half;
        number += half * half * (east ? 3U - south : south);
        if (!south) {
            uint64_t turned = east ? ~x : x;
            x = east ? ~y : y;
            y = turned;
        }
    }
    return number;
}

static scarp_status fail_damaged(const pmtiles *archive, const char *part, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT, "%s: %s of this PMTiles archive is damaged",
                archive->file->name, part);
}

static scarp_status load(const pmtiles *archive, byte_span span, int compression, uint8_t **bytes,
                         size_t *size, scarp_error *error) {
    scarp_status status = ranged_file_load(archive->file, span.offset, span.count, bytes, error);
    *size = span.count;
    if (status == SCARP_OK && compression > COMPRESSION_NONE && !decompress(bytes, size)) {
        status = fail_damaged(archive, "a compressed part", error);
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

/// Finds the last entry at or before `number`, or leaves zeros. A directory is a count and four
/// columns: steps between numbers, runs, lengths, and offsets plus 1, or 0 to follow the last.
static bool find_entry(byte_cursor cursor, uint64_t number, directory_entry *entry) {
    uint64_t count = cursor_varint(&cursor);
    byte_cursor columns[4];
    for (int column = 0; column < 4; column++) {
        columns[column] = cursor;
        for (uint64_t i = 0; i < count && !cursor.failed; i++) {
            cursor_varint(&cursor);
        }
    }
    *entry = (directory_entry){0};
    for (uint64_t i = 0; i < count && !cursor.failed; i++) {
        directory_entry next = {.number = entry->number + cursor_varint(&columns[0])};
        if (next.number > number) {
            break;
        }
        next.run = cursor_varint(&columns[1]);
        next.span.count = cursor_varint(&columns[2]);
        uint64_t offset = cursor_varint(&columns[3]);
        next.span.offset = offset ? offset - 1 : entry->span.offset + entry->span.count;
        *entry = next;
    }
    return !cursor.failed;
}

scarp_status pmtiles_read(const pmtiles *archive, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error) {
    uint64_t number = pmtiles_number(tile);
    byte_span span = archive->root;
    for (int depth = 0; depth < DIRECTORY_DEPTH; depth++) {
        scarp_status status =
            load(archive, span, archive->directory_compression, bytes, size, error);
        if (status != SCARP_OK) {
            return status;
        }
        directory_entry entry;
        bool is_whole = find_entry(cursor_to_read(*bytes, *size), number, &entry);
        free(*bytes);
        *bytes = NULL;
        if (!is_whole) {
            break;
        }
        if (entry.span.count == 0 || (entry.run > 0 && number - entry.number >= entry.run)) {
            return SCARP_OK;
        }
        span = entry.span;
        span.offset += entry.run > 0 ? archive->tiles.offset : archive->leaves.offset;
        if (entry.run > 0) {
            return load(archive, span, archive->tile_compression, bytes, size, error);
        }
    }
    return fail_damaged(archive, "a directory", error);
}

static byte_span read_span(byte_cursor *cursor) {
    byte_span span = {0};
    CURSOR_FIELD(cursor, span.offset);
    CURSOR_FIELD(cursor, span.count);
    return span;
}

static void read_coverage(byte_cursor *cursor, tileset_metadata *metadata) {
    uint8_t zooms[2] = {0};
    double degrees[4];
    CURSOR_FIELD(cursor, zooms[0]);
    CURSOR_FIELD(cursor, zooms[1]);
    for (int i = 0; i < 4; i++) {
        int32_t scaled = 0;
        CURSOR_FIELD(cursor, scaled);
        degrees[i] = scaled / 1e7;
    }
    metadata->min_zoom = (int)min_i64(zooms[0], ZOOM_LIMIT);
    metadata->max_zoom = (int)min_i64(zooms[1], ZOOM_LIMIT);
    metadata->has_centre = false;
    metadata->bounds_uv = (scarp_area){.max = {1, 1}};
    tileset_metadata_set_bounds(metadata, degrees);
}

static const char *refusal(const pmtiles *archive, int version) {
    if (version != 3) {
        return "only version 3 of PMTiles is read; 'pmtiles convert' makes it";
    }
    const int compressions[] = {archive->directory_compression, archive->tile_compression};
    for (int i = 0; i < 2; i++) {
        if (compressions[i] == COMPRESSION_BROTLI || compressions[i] > COMPRESSION_ZSTD) {
            return "its compression is neither gzip nor Zstandard";
        }
    }
    return NULL;
}

scarp_status pmtiles_open(pmtiles *archive, const ranged_file *file, tileset_metadata *metadata,
                          scarp_error *error) {
    byte_cursor cursor = cursor_to_read(file->head.body, file->head.size);
    uint8_t version = 0;
    uint8_t type = 0;
    *archive = (pmtiles){.file = file};
    cursor_take(&cursor, sizeof PMTILES_MAGIC - 1);
    CURSOR_FIELD(&cursor, version);
    archive->root = read_span(&cursor);
    byte_span json = read_span(&cursor);
    archive->leaves = read_span(&cursor);
    archive->tiles = read_span(&cursor);
    cursor_take(&cursor, 25); // Three counts, and whether the tiles are in order.
    CURSOR_FIELD(&cursor, archive->directory_compression);
    CURSOR_FIELD(&cursor, archive->tile_compression);
    CURSOR_FIELD(&cursor, type);
    byte_cursor coverage = cursor;
    read_coverage(&cursor, metadata);
    if (cursor.failed) {
        return fail_damaged(archive, "the header", error);
    }
    const char *problem = refusal(archive, version);
    if (problem) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s", file->name, problem);
    }
    uint8_t *text = NULL;
    size_t size = 0;
    scarp_status status =
        json.count ? load(archive, json, archive->directory_compression, &text, &size, error)
                   : SCARP_OK;
    if (text) {
        tilejson_read(text, size, metadata);
    }
    // An extract keeps the metadata of the whole, so coverage is taken from the header alone.
    read_coverage(&coverage, metadata);
    metadata->has_vectors = type == TYPE_VECTOR;
    metadata->pattern[0] = 0;
    free(text);
    return status;
}
