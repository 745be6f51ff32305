// Paints the one texture that all plants and stones share. Calls no GL.
#pragma once

#include "scatter/scatter_meshes.h"
#include "shading/noise_table.h"

enum { TILE_TEXELS = 256 };
enum { ATLAS_WIDTH = TILE_COLUMNS * TILE_TEXELS, ATLAS_HEIGHT = TILE_ROWS * TILE_TEXELS };

/// Starts as zeros. A colour is the square root of four times the albedo, and is zero where there
/// is nothing, so that a mipmap's colour is premultiplied by alpha.
typedef struct atlas {
    uint8_t texels[ATLAS_HEIGHT][ATLAS_WIDTH][4];
    float nearest[TILE_TEXELS][TILE_TEXELS]; ///< The depth buffer of an impostor.
} atlas;

/// Paints needles, leaves, blades, bark and stone.
void atlas_paint(atlas *sheet, const noise_table *noise);

/// Rasterises a mesh from the side into its impostor's tile, textured by what `atlas_paint` made.
void atlas_paint_impostor(atlas *sheet, scatter_kind which, const shape *near);
