// The generated meshes of plants and stones. Each is 1 tall and stands at the origin. Calls no GL.
#pragma once

#include "mesh/shape.h"

#include <scarp/look.h>

/// Those before the stone stand upright, and have an impostor: a billboard for far away.
typedef enum scatter_kind {
    KIND_SPRUCE = SCARP_SCATTER_SPRUCE,
    KIND_FIR = SCARP_SCATTER_FIR,
    KIND_OAK = SCARP_SCATTER_OAK,
    KIND_BUSH = SCARP_SCATTER_BUSH,
    KIND_STONE = SCARP_SCATTER_STONE,
    KIND_TUFT,
    KIND_COUNT,
    IMPOSTOR_COUNT = KIND_STONE,
} scatter_kind;

/// The atlas is a grid of tiles. The second row has the impostors.
enum { TILE_COLUMNS = 4, TILE_ROWS = 2 };
typedef enum tile { TILE_BOUGH, TILE_LEAVES, TILE_BLADES, TILE_SOLIDS, TILE_IMPOSTORS } tile;

/// How far a mesh reaches to each side.
float scatter_radius(scatter_kind which);

/// The mean radius of its trunk, or of all of it if it has none.
float scatter_solid_radius(scatter_kind which);

/// How far it reaches up. A stone is partly buried.
float scatter_top(scatter_kind which);

void scatter_add_mesh(shape *into, scatter_kind which);

/// In the x and y plane, facing z.
void scatter_add_impostor(shape *into, scatter_kind which);
