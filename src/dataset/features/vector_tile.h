// Decodes a Mapbox vector tile (version 2.1 of that specification) into features.
#pragma once

#include "dataset/features/decoded_tile.h"

/// Returns SCARP_BAD_INPUT if it is damaged, or SCARP_NO_MEMORY. Free the tile in any case.
scarp_status vector_tile_decode(const uint8_t *bytes, size_t size, const tile_frame *frame,
                                vector_tile *tile);
void vector_tile_free(vector_tile *tile);
