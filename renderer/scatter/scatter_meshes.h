// The generated meshes of plants and stones. Each is 1 tall and stands at the origin. Calls no GL.
#pragma once

#include "mesh/shape.h"

/// Those before the stone stand upright, and have a far form: a picture that faces the eye.
typedef enum form {
    FORM_SPRUCE,
    FORM_FIR,
    FORM_OAK,
    FORM_BUSH,
    FORM_STONE,
    FORM_TUFT,
    FORM_COUNT,
    FAR_FORM_COUNT = FORM_STONE,
} form;

/// The atlas is a grid of tiles. The second row has the far forms' pictures.
enum { TILE_COLUMNS = 4, TILE_ROWS = 2 };
typedef enum tile { TILE_BOUGH, TILE_LEAVES, TILE_BLADES, TILE_SOLIDS, TILE_FAR } tile;

/// How far a form reaches to each side.
float form_radius(form which);

void form_add(shape *into, form which);

/// In the x and y plane, facing z.
void form_add_far(shape *into, form which);
