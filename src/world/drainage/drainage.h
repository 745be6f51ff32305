// World 2: water runs downhill on the procedural land. Hollows fill to their outlets, as lakes or
// as valley floors, and streams follow the steepest way down.
//
// It is solved on a grid of nodes, in tiles, and in four stages. Each stage reads the 3 x 3 tiles
// of the one before and nothing else, so a tile is the same whenever and from wherever it is asked
// for.
#pragma once

#include "base/box.h"
#include "system/tile_cache.h"
#include "world/procedural/land.h"

#include <scarp/features.h>

enum {
    NODE_M = 128,
    TILE_NODES = 128,
    WINDOW_NODES = 3 * TILE_NODES,
    /// Coarser levels than these leave out the filled hollows, and the streams' valleys.
    FILLED_LEVEL = 3,
    CARVED_LEVEL = 1,
    /// A deeper hollow keeps a lake at its bottom, with no outlet.
    DEEPEST_FILL_M = 900,
    NO_FLOW = 8,
};

/// The eight ways from a node, from the east round by the south. The opposite one is 4 further.
static const int FLOW_X[] = {1, 1, 0, -1, -1, -1, 0, 1, 0};
static const int FLOW_Z[] = {0, 1, 1, 1, 0, -1, -1, -1, 0};

typedef struct hollow {
    float level_m;
    bool is_lake;
    int16_t west, north, east, south; ///< Its outermost nodes, from the tile's first.
} hollow;

/// A node that a hollow fills, counted from the first of the tile that has the hollow's bottom.
typedef struct flooded_node {
    int16_t x, z;
    uint16_t hollow;
    uint8_t flow; ///< Toward the outlet.
} flooded_node;

enum { HOLLOW_LIMIT = 2048 };

/// Stage 2: the hollows whose bottoms are in a tile. They may lie within each other.
typedef struct hollow_tile {
    int hollow_count, node_count;
    hollow hollows[HOLLOW_LIMIT];
    flooded_node *nodes;
} hollow_tile;

typedef struct surface_node {
    float height_m; ///< With the hollows filled.
    int16_t hollow; ///< The one that fills it, or -1.
    uint8_t flow;   ///< Steepest down, or across a hollow.
} surface_node;

/// Stage 3: the surface that water runs on.
typedef struct surface_tile {
    surface_node nodes[TILE_NODES * TILE_NODES];
    hollow hollows[HOLLOW_LIMIT];
} surface_tile;

typedef enum drainage_stage {
    STAGE_HEIGHTS, ///< A float for each node.
    STAGE_HOLLOWS,
    STAGE_SURFACE,
    STAGE_CATCHMENTS, ///< A float for each node: how many drain through it.
    DRAINAGE_STAGES,
} drainage_stage;

typedef struct drainage {
    const land *world;
    scarp_source undrained;
    tile_cache *caches[DRAINAGE_STAGES];
} drainage;

/// Returns false if memory runs out. Free it in any case. `world` must outlive it.
bool drainage_init(drainage *self, land *world);
void drainage_free(drainage *self);

/// What is known of a node.
typedef struct drained_node {
    float height_m;
    float catchment; ///< In nodes. 0 unless it was asked for.
    uint8_t flow;
    bool is_filled, is_lake;
    scarp_box lake; ///< The nodes around all of that.
} drained_node;

/// Writes a box of nodes, north row first.
void drainage_read(drainage *self, scarp_box box, bool with_catchments, drained_node *nodes);

/// The heights of world 2.
scarp_source drainage_source(drainage *self);

/// Its streams and lakes.
scarp_feature_source drainage_features(drainage *self);

/// `heights_m` is a window of 3 x 3 tiles. Returns false if memory runs out.
bool find_hollows(const float *heights_m, hollow_tile *tile);
