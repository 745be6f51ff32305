#include "mesh/roam/roam.h"

#include "base/thread_pool.h"
#include "mesh/roam/screen_slice.h"

#include <stdlib.h>

struct planner {
    thread_pool *pool;
    int band_count;
    sector sectors[MAX_BANDS];
    bool planned[MAX_BANDS];
    sector_input input;
    rings heights, imagery;
    surface ground;

    vec3 *vertices;
    uint32_t (*triangles)[3];
    size_t room; ///< In each of the two.
    plan made;
};

static void plan_band(void *user, int index) {
    planner *maker = user;
    maker->planned[index] = sector_plan(&maker->sectors[index], &maker->input, index);
}

planner *planner_create(int band_count) {
    planner *maker = calloc(1, sizeof *maker);
    if (maker) {
        maker->band_count = band_count < MAX_BANDS ? band_count : MAX_BANDS;
        maker->pool = thread_pool_create(maker->band_count - 1, plan_band, maker);
    }
    if (maker && !maker->pool) {
        free(maker);
        return NULL;
    }
    return maker;
}

void planner_destroy(planner *maker) {
    if (maker) {
        thread_pool_destroy(maker->pool);
        for (int i = 0; i < maker->band_count; i++) {
            sector_free(&maker->sectors[i]);
        }
        free(maker->vertices);
        free(maker->triangles);
        free(maker);
    }
}

/// Makes room for all that the sectors could hold, so that it only grows when they do.
static bool reserve(planner *maker) {
    size_t room = 0;
    for (int i = 0; i < maker->band_count; i++) {
        if (!maker->planned[i]) {
            return false;
        }
        room += (size_t)maker->sectors[i].set.capacity * TRIANGLES_PER_DIAMOND;
    }
    if (room > maker->room) {
        free(maker->vertices);
        free(maker->triangles);
        maker->vertices = malloc(room * sizeof *maker->vertices);
        maker->triangles = malloc(room * sizeof *maker->triangles);
        maker->room = maker->vertices && maker->triangles ? room : 0;
    }
    return maker->room > 0;
}

static void join_sectors(planner *maker) {
    plan *made = &maker->made;
    const batcher *sorters[MAX_BANDS];
    uint32_t first_vertices[MAX_BANDS];
    for (int i = 0; i < maker->band_count; i++) {
        const sector *band = &maker->sectors[i];
        sorters[i] = &band->sorter;
        first_vertices[i] = made->vertex_count;
        memcpy(maker->vertices + made->vertex_count, band->vertices,
               band->vertex_count * sizeof(vec3));
        made->vertex_count += band->vertex_count;
    }
    made->vertices = (const vec3 *)maker->vertices;
    batchers_join(sorters, first_vertices, maker->band_count, maker->triangles, made);
}

const plan *planner_plan(planner *maker, const plan_input *input) {
    const projection *view = input->view;
    surface *ground = &maker->ground;
    maker->made = (plan){.eye_m = view->eye_m};
    maker->heights = lod_ranges_make(input->heights, view);
    maker->imagery = input->imagery ? lod_ranges_make(input->imagery, view) : (rings){0};
    if (maker->heights.count == 0) {
        return &maker->made;
    }
    surface_init(ground, input->heights, input->reliefs, &maker->heights, view);
    if (!(ground->low_m <= ground->high_m)) {
        return &maker->made;
    }
    maker->made.drawn_m = ground->drawn_m;
    maker->made.low_m = ground->low_m;
    maker->made.high_m = ground->high_m;
    maker->input = (sector_input){
        view, ground, &maker->heights, &maker->imagery, input->keep_hidden, maker->band_count};
    thread_pool_for(maker->pool, maker->band_count);
    if (!reserve(maker)) {
        return NULL;
    }
    join_sectors(maker);
    return &maker->made;
}
