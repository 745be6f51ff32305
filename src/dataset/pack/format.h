// The layout of a pack, as docs/pack-format.md describes it.
#pragma once

#include "dataset/grid/pyramid.h"
#include "dataset/raster/terrain_input.h"

#define PACK_MAGIC "\x89SCARP\r\n"

enum {
    PACK_VERSION = 2,
    PACK_MAGIC_BYTES = 8,
    PACK_ENTRY_BYTES = 80,
    /// Height tiles below this level take a quarter of their samples from their parents. That
    /// removes nearly all of a pyramid's extra third, and reaching a tile still decodes only three.
    DEPENDENT_LEVELS = 2,
};

typedef enum pack_layer { LAYER_HEIGHTS, LAYER_IMAGERY, LAYER_COUNT } pack_layer;

typedef struct pack_header {
    terrain_metadata metadata;
    int64_t file_bytes;
    uint64_t source_stamp; ///< Of its source files if it is in the cache; else of its tiles.
    uint32_t checksum;     ///< Of the header, as it was read.
} pack_header;

typedef struct pack_layout {
    pyramid_shape shapes[LAYER_COUNT]; ///< With no levels for a layer that is not there.
    int64_t
        index_offset[LAYER_COUNT + 1]; ///< The first is the header's size; tiles follow the last.
} pack_layout;

typedef struct pack_entry {
    int64_t offset;
    uint32_t size_bytes, checksum;
    tile_ranges ranges;
} pack_entry;

pack_layout pack_layout_make(const terrain_metadata *metadata);
int64_t pack_entry_offset(const pack_layout *layout, pack_layer layer, tile_key key);
bool pack_tile_is_dependent(const pack_layout *layout, pack_layer layer, tile_key key);

uint32_t pack_checksum(const void *bytes, size_t count);

/// Writes as many bytes as the layout's first index offset.
void pack_header_store(const pack_header *header, uint8_t *bytes);

/// The caller frees `metadata.georef.wkt` and `metadata.notes.shapes`, whatever the outcome.
scarp_status pack_header_read(const input_file *file, pack_header *header, scarp_error *error);

/// `offset` is the entry's own, so that one in the wrong place fails its check.
void pack_entry_store(const pack_entry *entry, int64_t offset, uint8_t bytes[PACK_ENTRY_BYTES]);
bool pack_entry_load(const uint8_t bytes[PACK_ENTRY_BYTES], int64_t offset, pack_entry *entry);
