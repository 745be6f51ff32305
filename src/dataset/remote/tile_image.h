// Decodes a tile's picture: PNG, JPEG or WebP.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TILE_PX_LIMIT = 1024 };

/// Its side, or 0 unless it is a square of at most TILE_PX_LIMIT. Only the header is read.
int tile_image_side_px(const uint8_t *bytes, size_t size);

/// False unless it is whole and has that side.
bool tile_image_decode(const uint8_t *bytes, size_t size, int side_px, void *rgba);
