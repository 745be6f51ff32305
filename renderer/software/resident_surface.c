#include "software/resident_surface.h"

#include "base/box.h"

enum {
    MAX_SIDE_BITS = 29,
    OPEN_SIDE = 3 << (MAX_SIDE_BITS - 1), ///< Well outside the lattice, and clear of overflow.
    FADES_PER_WINDOW = 32,
};

static int32_t lattice_of(const surface_level *lv, int64_t texels_from_origin) {
    int64_t most = OPEN_SIDE >> lv->shift;
    return (int32_t)(clamp_i64(texels_from_origin, -most / 2, most) * (INT64_C(1) << lv->shift));
}

/// `used` is the part of the valid texels in which the level counts.
static surface_level place(const level *lv, const error_pyramid *errors, int shift,
                           scarp_texel origin, scarp_box used) {
    surface_level placed = {.errors = errors, .shift = shift, .origin = origin};
    scarp_box extent = lv->extent;
    scarp_box padded = level_padded_extent(lv);
    // Where the level reaches the extent's edge, with the errors in the padding, it does not fade.
    scarp_box window = scarp_bounds_window(&lv->bounds);
    bool east = lv->valid.max.x == extent.max.x && window.max.x >= padded.max.x;
    bool south = lv->valid.max.z == extent.max.z && window.max.z >= padded.max.z;
    bool west = lv->valid.min.x == extent.min.x;
    bool north = lv->valid.min.z == extent.min.z;
    placed.min_x = lattice_of(&placed, west ? -TEXEL_LIMIT : used.min.x - origin.x);
    placed.min_z = lattice_of(&placed, north ? -TEXEL_LIMIT : used.min.z - origin.z);
    placed.max_x = lattice_of(&placed, east ? TEXEL_LIMIT : used.max.x - 1 - origin.x);
    placed.max_z = lattice_of(&placed, south ? TEXEL_LIMIT : used.max.z - 1 - origin.z);
    placed.last_x = (int32_t)min_i64(extent.max.x - 1 - origin.x, INT32_MAX);
    placed.last_z = (int32_t)min_i64(extent.max.z - 1 - origin.z, INT32_MAX);
    placed.padded_x = (int32_t)min_i64(padded.max.x - 1 - origin.x, INT32_MAX);
    placed.padded_z = (int32_t)min_i64(padded.max.z - 1 - origin.z, INT32_MAX);
    placed.block = lattice_of(&placed, level_block_texels(lv->bounds.size_texels));
    placed.fade = lattice_of(&placed, ceil_div(lv->bounds.size_texels, FADES_PER_WINDOW));
    return placed;
}

/// The starting square, in texels of the coarsest level. Its corner is on a lattice so coarse that
/// the triangles that are drawn do not depend on where it is.
static scarp_box starting_square(const level *top) {
    int64_t alignment = 4 * level_block_texels(top->bounds.size_texels);
    scarp_texel min = {floor_div(top->valid.min.x, alignment) * alignment,
                       floor_div(top->valid.min.z, alignment) * alignment};
    int64_t side = 2 * alignment;
    while (min.x + side < top->valid.max.x - 1 || min.z + side < top->valid.max.z - 1) {
        side *= 2;
    }
    return (scarp_box){min, {min.x + side, min.z + side}};
}

void surface_init(resident_surface *ground, const mesh_input *input, const error_pyramid *pyramids,
                  const mesh_selection *selection) {
    const clipmap *map = input->heights;
    const projection *view = input->view;
    int top = clipmap_coarsest(map);
    int finest = selection->heights.ranges[0].index;
    scarp_box square = starting_square(&map->levels[top]);
    while (box_width(square) << (top - finest) > INT64_C(1) << MAX_SIDE_BITS) {
        finest++;
    }
    ground->count = top - finest + 1;
    ground->side = (int32_t)(box_width(square) << (top - finest));
    ground->unit_m = map->levels[finest].spacing_m;
    ground->eye_y_m = view->eye_m.y;
    ground->focus_y_m = selection->heights.metric.focus_m[1];
    ground->selection = selection;
    for (int i = 0; i < ground->count; i++) {
        const level *lv = &map->levels[finest + i];
        int64_t scale = INT64_C(1) << (ground->count - 1 - i);
        surface_level *placed = &ground->levels[i];
        *placed = place(lv, &pyramids[finest + i], i,
                        (scarp_texel){square.min.x * scale, square.min.z * scale},
                        finest + i == top ? lv->valid : level_steady_box(lv));
        placed->unseen_m = lv->error_m;
        placed->reach_m = (float)(LEVEL_REACH * lv->bounds.metres_per_texel *
                                  lv->bounds.size_texels / view->exaggeration);
        if (i == ground->count - 1 || box_equals(lv->valid, lv->extent) ||
            view->orthographic_m > 0) {
            placed->reach_m = INFINITY;
        }
    }
    scarp_texel origin = ground->levels[0].origin;
    ground->eye = (scarp_vec2){view->eye_m.x / ground->unit_m.x - (double)origin.x,
                               view->eye_m.z / ground->unit_m.z - (double)origin.z};
}

static float share(float part, float whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

/// One level's values for a diamond whose centre is one of its texels.
static surface_sample read_level(const resident_surface *ground, int32_t x, int32_t z, int32_t half,
                                 int index) {
    const surface_level *lv = &ground->levels[index];
    int32_t col = x >> lv->shift;
    int32_t row = z >> lv->shift;
    surface_sample own = {NAN, INFINITY, INFINITY, 1};
    if (half <= lv->block && col <= lv->padded_x && row <= lv->padded_z &&
        surface_room(lv, x, z) >= 0) {
        const error_cell *cell = surface_cell(lv, x, z, half);
        own = (surface_sample){(float)(cell->height_m - ground->eye_y_m),
                               bfloat16_value(cell->error_m), bfloat16_value(cell->bound_m), 1};
        if (col <= lv->last_x && row <= lv->last_z) {
            return own;
        }
    }
    // Beyond the extent, or the coarsest level's window, the ground repeats its edge.
    int64_t held_col =
        clamp_i64(col, lv->min_x >> lv->shift, min_i64(lv->max_x >> lv->shift, lv->last_x));
    int64_t held_row =
        clamp_i64(row, lv->min_z >> lv->shift, min_i64(lv->max_z >> lv->shift, lv->last_z));
    const error_cell *held =
        error_pyramid_at(lv->errors, lv->origin.x + held_col, lv->origin.z + held_row);
    own.y_m = (float)(held->height_m - ground->eye_y_m);
    return own;
}

/// Unlike a plain blend, this keeps an infinity or a NaN only where it has a share.
static float mix(float a, float b, float share_of_b) {
    return share_of_b <= 0 ? a : share_of_b >= 1 ? b : a * (1 - share_of_b) + b * share_of_b;
}

surface_sample surface_blend(const resident_surface *ground, int32_t x, int32_t z, int32_t half,
                             int index) {
    const surface_level *lv = &ground->levels[index];
    if (half >> lv->shift == 0) {
        return (surface_sample){0};
    }
    if (index == ground->count - 1) {
        return read_level(ground, x, z, half, index);
    }
    int32_t room = surface_room(lv, x, z);
    surface_sample own = {0};
    float height_share = 0;
    float error_share = 0;
    if (room > 0) {
        own = read_level(ground, x, z, half, index);
        float nearness =
            1 - share(fabsf(own.y_m - ground->focus_y_m) / lv->reach_m - SURFACE_FADE_START,
                      1 - SURFACE_FADE_START);
        nearness = isnan(own.y_m) ? 1 : nearness;
        height_share = fminf(nearness, share((float)room, (float)lv->fade));
        error_share = fminf(nearness, share((float)(room - half), (float)lv->fade));
        error_share = half <= lv->block ? error_share : 0;
    }
    if (error_share >= 1) {
        return own;
    }
    surface_sample coarse = surface_blend(ground, x, z, half, index + 1);
    if (coarse.presence == 0) {
        own.presence = error_share;
        return own;
    }
    float bound_m = coarse.bound_m + (room > -half ? 2 * lv[1].unseen_m : 0);
    return (surface_sample){mix(coarse.y_m, own.y_m, height_share),
                            mix(coarse.error_m, own.error_m, error_share), bound_m,
                            fmaxf(coarse.presence, error_share)};
}

bool surface_is_below_eye(const resident_surface *ground) {
    scarp_area drawn = ground->selection->drawn_m;
    if (ground->selection->high_m < 0) {
        return true;
    }
    if (drawn.min.x > 0 || drawn.min.z > 0 || drawn.max.x < 0 || drawn.max.z < 0) {
        return false;
    }
    int32_t x = (int32_t)ground->eye.x;
    int32_t z = (int32_t)ground->eye.z;
    int index = 0;
    while (index < ground->count - 1 &&
           surface_room(&ground->levels[index], x, z) < ground->levels[index].fade) {
        index++;
    }
    int32_t texel = 1 << index;
    for (int corner = 0; corner < 4; corner++) {
        int32_t corner_x = x + corner % 2 * texel;
        int32_t corner_z = z + corner / 2 * texel;
        if (read_level(ground, corner_x, corner_z, texel, index).y_m < 0) {
            return true;
        }
    }
    return false;
}
