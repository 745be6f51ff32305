#include "world/drainage/drainage.h"

#include "world/height_boxes.h"

#include <stdlib.h>
#include <string.h>

enum { TILE_AREA = TILE_NODES * TILE_NODES, WINDOW_AREA = WINDOW_NODES * WINDOW_NODES };

/// The land repeats after this many tiles.
enum { PERIOD_TILES = (INT64_C(1) << 32) / LAND_UNITS_PER_M / NODE_M / TILE_NODES };

/// Nodes leave out the gullies that fall between them, which would seem to be dammed.
#define NODE_BAND_M 64.0F

static const void *acquire(drainage *self, drainage_stage stage, scarp_texel tile);

static void make_heights(drainage *self, scarp_texel tile, void *heights_m) {
    scarp_texel first = {tile.x * TILE_NODES, tile.z * TILE_NODES};
    land_fill(self->world, FILLED_LEVEL, NODE_BAND_M,
              (scarp_box){first, {first.x + TILE_NODES, first.z + TILE_NODES}}, heights_m);
}

/// Copies the 3 x 3 tiles around one, of a stage that starts with an item for each node.
static void *read_window(drainage *self, drainage_stage stage, scarp_texel tile,
                         size_t item_bytes) {
    char *window = malloc(WINDOW_AREA * item_bytes);
    for (size_t i = 0; i < 9 && window; i++) {
        const char *part = acquire(
            self, stage, (scarp_texel){tile.x + (int)(i % 3) - 1, tile.z + (int)(i / 3) - 1});
        for (size_t row = 0; row < TILE_NODES; row++) {
            memcpy(window + ((i / 3 * TILE_NODES + row) * WINDOW_NODES + i % 3 * TILE_NODES) *
                                item_bytes,
                   part + row * TILE_NODES * item_bytes, TILE_NODES * item_bytes);
        }
        tile_cache_release(self->caches[stage], part, true);
    }
    return window;
}

static void make_hollows(drainage *self, scarp_texel tile, void *made) {
    float *heights_m = read_window(self, STAGE_HEIGHTS, tile, sizeof(float));
    hollow_tile *found = made;
    found->node_count = 0;
    found->nodes = NULL;
    if (heights_m) {
        find_hollows(heights_m, found);
    }
    free(heights_m);
}

static void drop_hollows(void *tile) {
    free(((hollow_tile *)tile)->nodes);
}

/// Raises the window where a neighbouring tile's hollows reach this tile or its rim. The highest
/// level counts.
static void fill_hollows(const hollow_tile *from, scarp_texel shift, float *heights_m,
                         surface_tile *surface, int *hollow_count) {
    int last = -1;
    for (const flooded_node *node = from->nodes; node && node < from->nodes + from->node_count;
         node++) {
        int64_t x = node->x + shift.x;
        int64_t z = node->z + shift.z;
        hollow own = from->hollows[node->hollow];
        if (x < -1 || z < -1 || x > TILE_NODES || z > TILE_NODES) {
            continue;
        }
        float *height_m = &heights_m[(z + TILE_NODES) * WINDOW_NODES + x + TILE_NODES];
        if (own.level_m < *height_m) {
            continue;
        }
        *height_m = own.level_m;
        if (x < 0 || z < 0 || x == TILE_NODES || z == TILE_NODES) {
            continue;
        }
        if (last != node->hollow && *hollow_count < HOLLOW_LIMIT) {
            last = node->hollow;
            surface->hollows[(*hollow_count)++] = (hollow){own.level_m,
                                                           own.is_lake,
                                                           (int16_t)(own.west + shift.x),
                                                           (int16_t)(own.north + shift.z),
                                                           (int16_t)(own.east + shift.x),
                                                           (int16_t)(own.south + shift.z)};
        }
        surface->nodes[z * TILE_NODES + x] =
            (surface_node){own.level_m, (int16_t)(*hollow_count - 1), node->flow};
    }
}

static uint8_t steepest_flow(const float *height_m) {
    uint8_t steepest = NO_FLOW;
    float most_m = 0;
    for (uint8_t flow = 0; flow < 8 && *height_m > 0; flow++) {
        float drop_m = (*height_m - height_m[FLOW_X[flow] + FLOW_Z[flow] * WINDOW_NODES]) *
                       (flow % 2 ? 0.7071F : 1);
        steepest = drop_m > most_m ? flow : steepest;
        most_m = drop_m > most_m ? drop_m : most_m;
    }
    return steepest;
}

static void make_surface(drainage *self, scarp_texel tile, void *made) {
    surface_tile *surface = made;
    float *heights_m = read_window(self, STAGE_HEIGHTS, tile, sizeof(float));
    for (int i = 0; i < TILE_AREA; i++) {
        surface->nodes[i] = (surface_node){0, -1, NO_FLOW};
    }
    for (int i = 0, hollow_count = 0; i < 9 && heights_m; i++) {
        scarp_texel step = {i % 3 - 1, i / 3 - 1};
        const hollow_tile *from =
            acquire(self, STAGE_HOLLOWS, (scarp_texel){tile.x + step.x, tile.z + step.z});
        fill_hollows(from, (scarp_texel){step.x * TILE_NODES, step.z * TILE_NODES}, heights_m,
                     surface, &hollow_count);
        tile_cache_release(self->caches[STAGE_HOLLOWS], from, true);
    }
    for (int i = 0; i < TILE_AREA && heights_m; i++) {
        const float *height_m =
            &heights_m[(TILE_NODES + i / TILE_NODES) * WINDOW_NODES + TILE_NODES + i % TILE_NODES];
        if (surface->nodes[i].hollow < 0) {
            surface->nodes[i] = (surface_node){*height_m, -1, steepest_flow(height_m)};
        }
    }
    free(heights_m);
}

/// The node that one flows to, or -1 on the window's rim and at a sink.
static int downstream(const surface_node *nodes, int index) {
    int x = index % WINDOW_NODES;
    bool is_rim = x == 0 || x == WINDOW_NODES - 1 || index < WINDOW_NODES ||
                  index >= WINDOW_AREA - WINDOW_NODES;
    int flow = nodes[index].flow;
    return is_rim || flow == NO_FLOW ? -1 : index + FLOW_X[flow] + FLOW_Z[flow] * WINDOW_NODES;
}

/// Counts only what drains from within the window, at least 16 km upstream.
static void make_catchments(drainage *self, scarp_texel tile, void *made) {
    surface_node *nodes = read_window(self, STAGE_SURFACE, tile, sizeof *nodes);
    uint8_t *waiting = calloc(WINDOW_AREA, 1); ///< The tributaries that are not counted yet.
    float *gathered = calloc(WINDOW_AREA, sizeof *gathered);
    bool has_memory = nodes && waiting && gathered;
    for (int i = 0; i < WINDOW_AREA && has_memory; i++) {
        int next = downstream(nodes, i);
        if (next >= 0) {
            waiting[next]++;
        }
    }
    for (int i = 0; i < WINDOW_AREA && has_memory; i++) {
        for (int at = i, next; waiting[at] == 0 && (next = downstream(nodes, at)) >= 0; at = next) {
            waiting[at] = UINT8_MAX;
            gathered[next] += gathered[at] + 1;
            waiting[next]--;
        }
    }
    for (int i = 0; i < TILE_AREA; i++) {
        ((float *)made)[i] = has_memory
                                 ? 1 + gathered[(TILE_NODES + i / TILE_NODES) * WINDOW_NODES +
                                                TILE_NODES + i % TILE_NODES]
                                 : 0;
    }
    free(nodes);
    free(waiting);
    free(gathered);
}

static const struct {
    void (*make)(drainage *self, scarp_texel tile, void *made);
    size_t bytes;
    int kept;
} STAGES[DRAINAGE_STAGES] = {
    {make_heights, TILE_AREA * sizeof(float), 256},
    {make_hollows, sizeof(hollow_tile), 196},
    {make_surface, sizeof(surface_tile), 144},
    {make_catchments, TILE_AREA * sizeof(float), 64},
};

static const void *acquire(drainage *self, drainage_stage stage, scarp_texel tile) {
    tile = (scarp_texel){floor_mod(tile.x, PERIOD_TILES), floor_mod(tile.z, PERIOD_TILES)};
    bool is_new = false;
    void *held =
        tile_cache_acquire(self->caches[stage], 1 + tile.z * PERIOD_TILES + tile.x, &is_new);
    if (is_new) {
        STAGES[stage].make(self, tile, held);
        tile_cache_finish(self->caches[stage], held, true);
    }
    return held;
}

bool drainage_init(drainage *self, land *world) {
    *self = (drainage){world, .undrained = land_source(world)};
    for (int i = 0; i < DRAINAGE_STAGES; i++) {
        if (!(self->caches[i] = tile_cache_create(STAGES[i].kept, STAGES[i].bytes))) {
            return false;
        }
    }
    tile_cache_set_dropper(self->caches[STAGE_HOLLOWS], drop_hollows);
    return true;
}

void drainage_free(drainage *self) {
    for (int i = 0; i < DRAINAGE_STAGES; i++) {
        tile_cache_destroy(self->caches[i]);
    }
}

static void read_tile(drainage *self, scarp_texel tile, scarp_box box, bool with_catchments,
                      drained_node *nodes) {
    const float *catchments = with_catchments ? acquire(self, STAGE_CATCHMENTS, tile) : NULL;
    const surface_tile *surface = acquire(self, STAGE_SURFACE, tile);
    scarp_box held = box_shift((scarp_box){.max = {TILE_NODES, TILE_NODES}},
                               (scarp_texel){tile.x * TILE_NODES, tile.z * TILE_NODES});
    scarp_box part = box_intersect(held, box);
    for (int64_t z = part.min.z; z < part.max.z; z++) {
        for (int64_t x = part.min.x; x < part.max.x; x++) {
            ptrdiff_t index = index_in(held, x, z);
            surface_node node = surface->nodes[index];
            hollow own = node.hollow < 0 ? (hollow){0} : surface->hollows[node.hollow];
            nodes[index_in(box, x, z)] = (drained_node){
                node.height_m,
                catchments ? catchments[index] : 0,
                node.flow,
                node.hollow >= 0,
                own.is_lake,
                box_shift((scarp_box){{own.west - 1, own.north - 1}, {own.east + 2, own.south + 2}},
                          held.min)};
        }
    }
    tile_cache_release(self->caches[STAGE_SURFACE], surface, true);
    tile_cache_release(self->caches[STAGE_CATCHMENTS], catchments, true);
}

void drainage_read(drainage *self, scarp_box box, bool with_catchments, drained_node *nodes) {
    for (int64_t z = floor_div(box.min.z, TILE_NODES); z * TILE_NODES < box.max.z; z++) {
        for (int64_t x = floor_div(box.min.x, TILE_NODES); x * TILE_NODES < box.max.x; x++) {
            read_tile(self, (scarp_texel){x, z}, box, with_catchments, nodes);
        }
    }
}
