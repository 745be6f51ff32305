// Fills each hollow by a priority flood from its bottom (Barnes et al. 2014), which ends when it
// comes to lower ground. The highest node on the way there is the outlet.
#include "world/drainage/drainage.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_AREA = WINDOW_NODES * WINDOW_NODES,
    /// A hollow with no way out within this distance keeps a lake of so many nodes.
    REACH_NODES = TILE_NODES - 4,
    CLOSED_LAKE_NODES = 400,
    /// Smaller and shallower hollows have silted up.
    LEAST_LAKE_NODES = 3,
    LEAST_LAKE_DEPTH_M = 14,
};

typedef struct queued_node {
    float height_m;
    int index;
} queued_node;

typedef struct flood {
    const float *heights_m;
    uint32_t visit; ///< Counts the floods, so that `visits` need not be cleared.
    uint32_t visits[WINDOW_AREA];
    int queued, taken;
    queued_node heap[WINDOW_AREA];
    int order[WINDOW_AREA];
} flood;

static int neighbour(int index, int flow) {
    return index + FLOW_X[flow] + FLOW_Z[flow] * WINDOW_NODES;
}

static void push(flood *self, int index) {
    queued_node added = {self->heights_m[index], index};
    int at = self->queued++;
    for (; at > 0 && self->heap[(at - 1) / 2].height_m > added.height_m; at = (at - 1) / 2) {
        self->heap[at] = self->heap[(at - 1) / 2];
    }
    self->heap[at] = added;
    self->visits[index] = self->visit;
}

static int pop_lowest(flood *self) {
    int lowest = self->heap[0].index;
    queued_node last = self->heap[--self->queued];
    int at = 0;
    for (int child; (child = 2 * at + 1) < self->queued; at = child) {
        child +=
            child + 1 < self->queued && self->heap[child + 1].height_m < self->heap[child].height_m;
        if (self->heap[child].height_m >= last.height_m) {
            break;
        }
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return lowest;
}

static void start_at(flood *self, int index) {
    self->visit++;
    self->queued = self->taken = 0;
    push(self, index);
}

static int highest_taken(const flood *self, int count) {
    int highest = 0;
    for (int i = 1; i < count; i++) {
        highest =
            self->heights_m[self->order[i]] > self->heights_m[self->order[highest]] ? i : highest;
    }
    return highest;
}

/// Leaves the nodes in `order` as they go under. Returns whether it found lower ground.
static bool rise(flood *self, int bottom) {
    float bottom_m = self->heights_m[bottom];
    start_at(self, bottom);
    for (;;) {
        int index = self->order[self->taken++] = pop_lowest(self);
        float height_m = self->heights_m[index];
        if (height_m < bottom_m || height_m > bottom_m + DEEPEST_FILL_M ||
            abs(index % WINDOW_NODES - bottom % WINDOW_NODES) >= REACH_NODES ||
            abs(index / WINDOW_NODES - bottom / WINDOW_NODES) >= REACH_NODES) {
            return height_m < bottom_m;
        }
        for (int flow = 0; flow < 8; flow++) {
            if (self->visits[neighbour(index, flow)] != self->visit) {
                push(self, neighbour(index, flow));
            }
        }
    }
}

/// Floods the first `count` of `order` again from `mouth`, so that water finds the deepest way
/// there.
static void list_nodes(flood *self, int count, int mouth, hollow_tile *tile) {
    uint32_t member = ++self->visit;
    for (int i = 0; i < count; i++) {
        self->visits[self->order[i]] = member;
    }
    bool is_closed = self->visits[mouth] == member;
    hollow *own = &tile->hollows[tile->hollow_count];
    start_at(self, mouth);
    while (self->queued > 0) {
        int index = pop_lowest(self);
        for (int flow = index == mouth && is_closed ? NO_FLOW : 7; flow >= 0; flow--) {
            int next = neighbour(index, flow);
            if (flow != NO_FLOW && self->visits[next] != member) {
                continue;
            }
            if (flow != NO_FLOW) {
                push(self, next);
            }
            flooded_node made = {(int16_t)(next % WINDOW_NODES - TILE_NODES),
                                 (int16_t)(next / WINDOW_NODES - TILE_NODES),
                                 (uint16_t)tile->hollow_count,
                                 (uint8_t)(flow == NO_FLOW ? flow : flow ^ 4)};
            tile->nodes[tile->node_count++] = made;
            own->west = (int16_t)min_i64(own->west, made.x);
            own->north = (int16_t)min_i64(own->north, made.z);
            own->east = (int16_t)max_i64(own->east, made.x);
            own->south = (int16_t)max_i64(own->south, made.z);
        }
    }
}

static bool add_hollow(flood *self, int bottom, hollow_tile *tile) {
    bool has_outlet = rise(self, bottom);
    int count = highest_taken(self, has_outlet ? self->taken
                                               : (int)min_i64(self->taken, CLOSED_LAKE_NODES));
    flooded_node *grown =
        realloc(tile->nodes, (size_t)(tile->node_count + count + 1) * sizeof *grown);
    if (!grown) {
        return false;
    }
    tile->nodes = grown;
    float level_m = self->heights_m[self->order[count]];
    float depth_m = level_m - self->heights_m[bottom];
    // The last bits of its height decide whether a hollow of middling size still has its lake.
    bool has_lake = count >= LEAST_LAKE_NODES && depth_m > LEAST_LAKE_DEPTH_M &&
                    (count > 600 || (int)(level_m * 64) % 5 < 2);
    tile->hollows[tile->hollow_count] =
        (hollow){level_m, has_lake || !has_outlet, INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    list_nodes(self, count, has_outlet ? self->order[count] : bottom, tile);
    tile->hollow_count++;
    return true;
}

bool find_hollows(const float *heights_m, hollow_tile *tile) {
    tile->hollow_count = tile->node_count = 0;
    tile->nodes = NULL;
    flood *self = calloc(1, sizeof *self);
    bool has_memory = self != NULL;
    for (int i = 0; i < TILE_NODES * TILE_NODES && has_memory && tile->hollow_count < HOLLOW_LIMIT;
         i++) {
        int index = (TILE_NODES + i / TILE_NODES) * WINDOW_NODES + TILE_NODES + i % TILE_NODES;
        bool is_bottom = heights_m[index] > 0; // The sea takes all that reaches it.
        for (int flow = 0; flow < 8 && is_bottom; flow++) {
            is_bottom = heights_m[neighbour(index, flow)] >= heights_m[index];
        }
        self->heights_m = heights_m;
        has_memory = !is_bottom || add_hollow(self, index, tile);
    }
    free(self);
    return has_memory;
}
