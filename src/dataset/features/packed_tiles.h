// The vector tiles that may follow a pack's own bytes, as docs/pack-format.md describes them.
#pragma once

#include "dataset/remote/tileset.h"
#include "system/atomic_file.h"

typedef struct packed_entry {
    int64_t name; ///< As `tile_pack` gives it.
    int64_t offset, size_bytes;
} packed_entry;

/// All zeros is closed.
typedef struct packed_tiles {
    input_file file;
    packed_entry *entries; ///< In the order of their names. NULL if the pack has no tiles.
    int64_t count;
} packed_tiles;

/// Sets the zooms and the bounds of `metadata`. Close the tiles whatever the outcome.
scarp_status packed_tiles_open(packed_tiles *tiles, const char *path, tileset_metadata *metadata,
                               scarp_error *error);
void packed_tiles_close(packed_tiles *tiles);

/// As `tileset_fetch`.
scarp_status packed_tiles_fetch(const packed_tiles *tiles, tile_id tile, uint8_t **bytes,
                                size_t *size, scarp_error *error);

typedef struct packing_desc {
    scarp_status (*fetch)(void *user, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error);
    void *user;
    int min_zoom, max_zoom;
    scarp_area bounds_uv;
    const scarp_reporter *reporter;
} packing_desc;

/// Refuses a region of too many tiles.
scarp_status packed_tiles_check(const packing_desc *desc, const char *path, scarp_error *error);

/// Adds every tile within the bounds to a pack that is otherwise complete.
scarp_status packed_tiles_write(atomic_file *file, const packing_desc *desc, scarp_error *error);
