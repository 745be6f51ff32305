// Fills the enclosed voids of a terrain that is only ever seen a block at a time.
//
// Connected-component labelling joins the voids that meet at the blocks' borders, to learn which
// reach the edge. Then each block can be filled on its own, and still agree with its neighbours on
// their border.
#pragma once

#include "dataset/grid/voids.h"
#include "dataset/raster/raster.h"

enum {
    BLOCK_CELLS = 1024, ///< Like tiles, blocks share their last row and column with the next.
    BLOCK_SIDE = BLOCK_CELLS + 1,
    BAND_REACH = 64, ///< How far around a border its voids are filled from.
    BAND_SAMPLES = (BLOCK_SIDE + 2 * BAND_REACH) * (1 + 2 * BAND_REACH),
};

typedef struct terrain_block {
    scarp_texel at; ///< In blocks.
    scarp_box box;
    void_grid grid; ///< Onto the next two.
    float heights_m[BLOCK_SIDE * BLOCK_SIDE];
    uint8_t kinds[BLOCK_SIDE * BLOCK_SIDE];
    float band_m[BAND_SAMPLES];
    uint8_t band_kinds[BAND_SAMPLES];
} terrain_block;

scarp_texel block_count(const raster *heights);

/// Reads a block's heights, and says whether any is missing.
scarp_status block_read(terrain_block *block, raster *heights, scarp_texel at, bool *has_voids,
                        scarp_error *error);

typedef struct void_labels void_labels;

/// Reads all of `heights`. Destroy the labels whatever the outcome.
scarp_status void_labels_create(void_labels **voids, raster *heights,
                                const scarp_reporter *reporter, scarp_error *error);
void void_labels_destroy(void_labels *voids);

/// Sets the block's kinds and fills its enclosed voids. Safe from several threads at once. With no
/// labels, it does nothing and sets `*needs_labels` if a void crosses into another block.
scarp_status block_fill_voids(terrain_block *block, raster *heights, const void_labels *voids,
                              bool *needs_labels, scarp_error *error);
