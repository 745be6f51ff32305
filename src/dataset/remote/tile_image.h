// Decodes a tile's picture: PNG, JPEG or WebP.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TILE_PX_LIMIT = 1024 };

typedef struct tile_image {
    uint8_t *rgba; ///< From malloc.
    int side_px;
} tile_image;

/// Leaves out a rim of 1 or 2 pixels around a power of two, which repeats the neighbouring tiles.
/// Gives zeros unless it is a whole square of at most TILE_PX_LIMIT.
tile_image tile_image_decode(const uint8_t *bytes, size_t size);
