#include "dataset/pack/format.h"

#include "base/reporter.h"
#include "base/status.h"
#include "system/byte_cursor.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    PREAMBLE_BYTES = 16,
    FIXED_HEADER_BYTES = 1504, ///< All but its texts and shapes.
    WKT_LIMIT = 1 << 16,
    HEADER_LIMIT = 1 << 25,
    HAS_TRANSFORM = 1,
    HAS_DEGREES = 2,
    HAS_BAKED_EDITS = 4,
    SUBTILES = TILE_SUBTILES * TILE_SUBTILES,
};

static size_t wkt_bytes(const terrain_metadata *metadata) {
    size_t length = metadata->georef.wkt ? strlen(metadata->georef.wkt) : 0;
    return length <= WKT_LIMIT ? length : 0;
}

/// The attribution between two zero bytes, and the shapes. A pack without them is of version 1.
static size_t note_bytes(const terrain_notes *notes) {
    size_t length = strlen(notes->attribution);
    return length > 0 || notes->has_baked_edits ? length + 2 + notes->shape_bytes : 0;
}

static size_t header_bytes(const terrain_metadata *metadata) {
    return FIXED_HEADER_BYTES + wkt_bytes(metadata) + note_bytes(&metadata->notes);
}

pack_layout pack_layout_make(const terrain_metadata *metadata) {
    pack_layout layout = {.index_offset = {(int64_t)header_bytes(metadata)}};
    layout.shapes[LAYER_HEIGHTS] = pyramid_shape_make(metadata->info.cols, metadata->info.rows);
    if (metadata->imagery.cols > 0) {
        layout.shapes[LAYER_IMAGERY] =
            pyramid_shape_make(metadata->imagery.cols, metadata->imagery.rows);
    }
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        const pyramid_shape *shape = &layout.shapes[layer];
        layout.index_offset[layer + 1] =
            layout.index_offset[layer] + PACK_ENTRY_BYTES * shape->first_tile[shape->level_count];
    }
    return layout;
}

int64_t pack_entry_offset(const pack_layout *layout, pack_layer layer, tile_key key) {
    return layout->index_offset[layer] +
           PACK_ENTRY_BYTES * pyramid_tile_number(&layout->shapes[layer], key);
}

bool pack_tile_is_dependent(const pack_layout *layout, pack_layer layer, tile_key key) {
    return layer == LAYER_HEIGHTS && key.level < DEPENDENT_LEVELS &&
           key.level + 1 < layout->shapes[layer].level_count;
}

uint32_t pack_checksum(const void *bytes, size_t count) {
    return (uint32_t)crc32(0, bytes, (uInt)count);
}

static void serialize_vec2(byte_cursor *cursor, scarp_vec2 *vector) {
    CURSOR_FIELD(cursor, vector->x);
    CURSOR_FIELD(cursor, vector->z);
}

static void serialize_header(byte_cursor *cursor, pack_header *header) {
    terrain_metadata *metadata = &header->metadata;
    CURSOR_FIELD(cursor, header->file_bytes);
    CURSOR_FIELD(cursor, header->source_stamp);
    CURSOR_FIELD(cursor, metadata->info.cols);
    CURSOR_FIELD(cursor, metadata->info.rows);
    serialize_vec2(cursor, &metadata->info.spacing_m);
    CURSOR_FIELD(cursor, metadata->info.min_m);
    CURSOR_FIELD(cursor, metadata->info.max_m);
    CURSOR_FIELD(cursor, metadata->info.nodata_count);
    CURSOR_FIELD(cursor, metadata->quantum.step_m);
    CURSOR_FIELD(cursor, metadata->quantum.base_m);
    CURSOR_FIELD(cursor, metadata->imagery.cols);
    CURSOR_FIELD(cursor, metadata->imagery.rows);
    serialize_vec2(cursor, &metadata->imagery.origin_samples);
    serialize_vec2(cursor, &metadata->imagery.step_samples);
    uint32_t flags = (metadata->georef.known ? HAS_TRANSFORM : 0) |
                     (metadata->has_degrees ? HAS_DEGREES : 0) |
                     (metadata->notes.has_baked_edits ? HAS_BAKED_EDITS : 0);
    CURSOR_FIELD(cursor, flags);
    metadata->georef.known = flags & HAS_TRANSFORM;
    metadata->has_degrees = flags & HAS_DEGREES;
    metadata->notes.has_baked_edits = flags & HAS_BAKED_EDITS;
    for (int i = 0; i < 6; i++) {
        CURSOR_FIELD(cursor, metadata->georef.transform[i]);
    }
    for (int i = 0; i < PROJECTION_NODES; i++) {
        serialize_vec2(cursor, &metadata->degrees.nodes[i]);
    }
}

static void put_bytes(byte_cursor *out, const void *bytes, size_t count) {
    if (count > 0) {
        memcpy(cursor_take(out, count), bytes, count);
    }
}

void pack_header_store(const pack_header *header, uint8_t *bytes) {
    const terrain_notes *notes = &header->metadata.notes;
    uint32_t version = note_bytes(notes) > 0 ? PACK_VERSION : 1;
    uint32_t size = (uint32_t)header_bytes(&header->metadata);
    byte_cursor out = cursor_to_write(bytes, size);
    put_bytes(&out, PACK_MAGIC, PACK_MAGIC_BYTES);
    CURSOR_FIELD(&out, version);
    CURSOR_FIELD(&out, size);
    pack_header fields = *header;
    serialize_header(&out, &fields);
    put_bytes(&out, header->metadata.georef.wkt, wkt_bytes(&header->metadata));
    if (version > 1) {
        put_bytes(&out, "", 1);
        put_bytes(&out, notes->attribution, strlen(notes->attribution) + 1);
        put_bytes(&out, notes->shapes, notes->shape_bytes);
    }
    uint32_t checksum = pack_checksum(bytes, size - sizeof checksum);
    CURSOR_FIELD(&out, checksum);
}

static bool within(scarp_vec2 vector, double low, double high) {
    return vector.x >= low && vector.x <= high && vector.z >= low && vector.z <= high;
}

static bool is_size(int64_t cols, int64_t rows) {
    return within((scarp_vec2){(double)cols, (double)rows}, 1, SIDE_LIMIT);
}

static bool is_valid(const terrain_metadata *metadata) {
    const scarp_dataset_info *info = &metadata->info;
    const imagery_frame *imagery = &metadata->imagery;
    return is_size(info->cols, info->rows) && within(info->spacing_m, 1e-6, 1e6) &&
           within((scarp_vec2){info->min_m, info->max_m}, -1e30, 1e30) &&
           info->min_m <= info->max_m && info->nodata_count >= 0 &&
           info->nodata_count < info->cols * info->rows && metadata->quantum.step_m >= 0 &&
           within((scarp_vec2){metadata->quantum.step_m, metadata->quantum.base_m}, -1e28, 1e28) &&
           (imagery->cols == 0 ||
            (is_size(imagery->cols, imagery->rows) && within(imagery->step_samples, 1e-20, 1e20) &&
             within(imagery->origin_samples, -1e20, 1e20)));
}

/// Reads the header's part of varying length. Returns false if it is damaged, or memory runs out.
static bool parse_texts(const char *text, size_t size, terrain_metadata *metadata) {
    const char *end = text + size;
    const char *wkt_end = memchr(text, 0, size);
    size_t length = (size_t)((wkt_end ? wkt_end : end) - text);
    if (length > 0 && (metadata->georef.wkt = calloc(length + 1, 1))) {
        memcpy(metadata->georef.wkt, text, length);
    }
    const char *credit_end = wkt_end ? memchr(wkt_end + 1, 0, size - length - 1) : NULL;
    terrain_notes *notes = &metadata->notes;
    if (credit_end && (notes->shapes = malloc((size_t)(end - credit_end)))) {
        attribution_add(notes->attribution, wkt_end + 1);
        notes->shape_bytes = (size_t)(end - credit_end - 1);
        memcpy(notes->shapes, credit_end + 1, notes->shape_bytes);
    }
    return header_bytes(metadata) == FIXED_HEADER_BYTES + size;
}

static scarp_status parse_header(const input_file *file, const uint8_t *bytes, size_t size,
                                 pack_header *header, scarp_error *error) {
    byte_cursor in = cursor_to_read(bytes + PREAMBLE_BYTES, size - PREAMBLE_BYTES);
    serialize_header(&in, header);
    size_t text_bytes = size - FIXED_HEADER_BYTES;
    const char *text = (const char *)cursor_take(&in, text_bytes);
    CURSOR_FIELD(&in, header->checksum);
    if (!text || header->checksum != pack_checksum(bytes, size - sizeof header->checksum) ||
        !parse_texts(text, text_bytes, &header->metadata) || !is_valid(&header->metadata)) {
        return fail(error, SCARP_BAD_INPUT, "%s: the pack's header is damaged", file->path);
    }
    if (file->size_bytes < header->file_bytes) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: the pack is cut short: it has %" PRId64 " of its %" PRId64 " bytes",
                    file->path, file->size_bytes, header->file_bytes);
    }
    if (pack_layout_make(&header->metadata).index_offset[LAYER_COUNT] > header->file_bytes) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header claims more samples than the file can hold", file->path);
    }
    return SCARP_OK;
}

scarp_status pack_header_read(const input_file *file, pack_header *header, scarp_error *error) {
    *header = (pack_header){0};
    uint8_t preamble[PREAMBLE_BYTES];
    scarp_status status = input_file_read(file, 0, preamble, sizeof preamble, error);
    if (status != SCARP_OK) {
        return status;
    }
    byte_cursor in = cursor_to_read(preamble + PACK_MAGIC_BYTES, PREAMBLE_BYTES - PACK_MAGIC_BYTES);
    uint32_t version = 0;
    uint32_t size = 0;
    CURSOR_FIELD(&in, version);
    CURSOR_FIELD(&in, size);
    if (memcmp(preamble, PACK_MAGIC, PACK_MAGIC_BYTES) != 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: not a pack, or its start is damaged", file->path);
    }
    if (version < 1 || version > PACK_VERSION) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: the pack is of version %" PRIu32 ", and this Scarp reads up to version %d",
                    file->path, version, PACK_VERSION);
    }
    if (size < FIXED_HEADER_BYTES || size > HEADER_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: the pack's header is damaged", file->path);
    }
    uint8_t *bytes = malloc(size);
    status = bytes ? input_file_read(file, 0, bytes, size, error) : fail_memory(error, file->path);
    if (bytes && status == SCARP_OK) {
        status = parse_header(file, bytes, size, header, error);
    }
    free(bytes);
    return status;
}

/// An entry as it is stored. Each subtile's range is three bytes, in 255ths of the whole tile's.
typedef struct stored_entry {
    pack_entry entry;
    scarp_range whole;
    uint8_t codes[SUBTILES][3];
    uint32_t checksum;
} stored_entry;

static void serialize_entry(byte_cursor cursor, stored_entry *stored) {
    CURSOR_FIELD(&cursor, stored->entry.offset);
    CURSOR_FIELD(&cursor, stored->entry.size_bytes);
    CURSOR_FIELD(&cursor, stored->entry.checksum);
    CURSOR_FIELD(&cursor, stored->whole.min_m);
    CURSOR_FIELD(&cursor, stored->whole.max_m);
    CURSOR_FIELD(&cursor, stored->whole.error_m);
    for (int i = 0; i < 3 * SUBTILES; i++) {
        CURSOR_FIELD(&cursor, stored->codes[i / 3][i % 3]);
    }
    CURSOR_FIELD(&cursor, stored->checksum);
}

static uint32_t entry_checksum(const uint8_t *bytes, int64_t offset) {
    return pack_checksum(bytes, PACK_ENTRY_BYTES - sizeof(uint32_t)) ^ (uint32_t)offset;
}

static float from_code(float low, float high, int code) {
    return (float)(((double)low * (UINT8_MAX - code) + (double)high * code) / UINT8_MAX);
}

/// The nearest code that is at or beyond `value`, downward (-1) or upward (1).
static uint8_t to_code(float low, float high, float value, int direction) {
    int code = high > low ? (int)(((double)value - low) / ((double)high - low) * UINT8_MAX) : 0;
    while (((double)value - from_code(low, high, code)) * direction > 0) {
        code += direction;
    }
    return (uint8_t)code;
}

void pack_entry_store(const pack_entry *entry, int64_t offset, uint8_t bytes[PACK_ENTRY_BYTES]) {
    stored_entry stored = {*entry, .whole = {INFINITY, -INFINITY, 0}};
    scarp_range *whole = &stored.whole;
    for (int i = 0; i < SUBTILES; i++) {
        scarp_range subtile = entry->ranges.subtiles[i / TILE_SUBTILES][i % TILE_SUBTILES];
        *whole =
            (scarp_range){fminf(whole->min_m, subtile.min_m), fmaxf(whole->max_m, subtile.max_m),
                          fmaxf(whole->error_m, subtile.error_m)};
    }
    for (int i = 0; i < SUBTILES; i++) {
        scarp_range subtile = entry->ranges.subtiles[i / TILE_SUBTILES][i % TILE_SUBTILES];
        uint8_t *codes = stored.codes[i];
        codes[0] = UINT8_MAX;
        if (subtile.min_m <= subtile.max_m) {
            codes[0] = to_code(whole->min_m, whole->max_m, subtile.min_m, -1);
            codes[1] = to_code(whole->min_m, whole->max_m, subtile.max_m, 1);
            codes[2] = to_code(0, whole->error_m, subtile.error_m, 1);
        }
    }
    serialize_entry(cursor_to_write(bytes, PACK_ENTRY_BYTES), &stored);
    stored.checksum = entry_checksum(bytes, offset);
    serialize_entry(cursor_to_write(bytes, PACK_ENTRY_BYTES), &stored);
}

bool pack_entry_load(const uint8_t bytes[PACK_ENTRY_BYTES], int64_t offset, pack_entry *entry) {
    stored_entry stored = {0};
    serialize_entry(cursor_to_read(bytes, PACK_ENTRY_BYTES), &stored);
    *entry = stored.entry;
    scarp_range whole = stored.whole;
    bool finite = true;
    for (int i = 0; i < SUBTILES; i++) {
        const uint8_t *codes = stored.codes[i];
        scarp_range *subtile = &entry->ranges.subtiles[i / TILE_SUBTILES][i % TILE_SUBTILES];
        *subtile = (scarp_range){INFINITY, -INFINITY, 0};
        if (codes[0] <= codes[1]) {
            *subtile = (scarp_range){from_code(whole.min_m, whole.max_m, codes[0]),
                                     from_code(whole.min_m, whole.max_m, codes[1]),
                                     from_code(0, whole.error_m, codes[2])};
            finite &= isfinite(subtile->min_m + subtile->max_m + subtile->error_m);
        }
    }
    return finite && stored.checksum == entry_checksum(bytes, offset);
}
