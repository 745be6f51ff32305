#include "mesh/patch_lod.h"

#include "base/angles.h"

#include <string.h>

enum { MAX_SIDE_BITS = 29 };

/// A diamond starts to split when its error is this many times `error_px`. The figure is set so
/// that 99% of the pixels are within `error_px` on rough real and procedural ground.
#define ERROR_ALLOWANCE 0.93F

/// However flat the ground, no diamond's radius is more than this share of its LOD distance. With
/// ranges of at least LEAST_RANGE_PATCHES, that keeps a patch from reaching into two blends.
#define WIDEST_RADIUS 0.38F
#define LEAST_RANGE_PATCHES 9

/// A child's morph is at most this many times what its parents' are past 1.
#define PARENT_GAIN 2
#define FULL_MORPH 2.0F

/// Drops the finest ranges while they are too small for their patches, or for the lattice.
static void drop_small_ranges(patch_lod *lod, const clipmap *map) {
    lod_ranges *all = &lod->ranges;
    const level *top = &map->levels[all->ranges[all->count - 1].index];
    int64_t top_texels = 4 * max_i64(top->bounds.size_texels, MAX_PATCH_CELLS * INT64_C(4));
    int first = all->count - 1;
    while (first > 0 && top_texels << (all->count - first) <= INT64_C(1) << MAX_SIDE_BITS) {
        const lod_range *finer = &all->ranges[first - 1];
        float texel_m = lod_most_change_m(&all->metric, map->levels[finer->index].spacing_m);
        if (finer->end_m < (float)(LEAST_RANGE_PATCHES << lod->cell_bits) * texel_m) {
            break;
        }
        first--;
    }
    all->count -= first;
    memmove(all->ranges, all->ranges + first, (size_t)all->count * sizeof *all->ranges);
}

static void place_levels(patch_lod *lod, const clipmap *map, const patch_errors *errors) {
    int top = lod->ranges.count - 1;
    int top_index = lod->ranges.ranges[top].index;
    int64_t half = (int64_t)errors[top_index].cells << (errors[top_index].mip_count - 1);
    scarp_texel first = map->levels[top_index].valid.min;
    scarp_texel corner = {first.x - floor_mod(first.x, 4 * half),
                          first.z - floor_mod(first.z, 4 * half)};
    lod->root_half = (int32_t)(half << top);
    for (int i = 0; i <= top; i++) {
        int index = lod->ranges.ranges[i].index;
        const level *lv = &map->levels[index];
        int64_t scale = INT64_C(1) << (top - i);
        int64_t unit = INT64_C(1) << i;
        scarp_texel origin = {corner.x * scale, corner.z * scale};
        scarp_box valid = box_shift(lv->valid, (scarp_texel){-origin.x, -origin.z});
        valid = (scarp_box){{valid.min.x * unit, valid.min.z * unit},
                            {(valid.max.x - 1) * unit + 1, (valid.max.z - 1) * unit + 1}};
        lod->levels[i] = (patch_level){&errors[index], origin, valid, lv->error_m};
    }
}

void patch_lod_place_eye(patch_lod *lod, const clipmap *map, scarp_vec3 eye_m) {
    scarp_vec2 unit_m = map->levels[lod->ranges.ranges[0].index].spacing_m;
    scarp_vec2 eye = {eye_m.x / unit_m.x - (double)lod->levels[0].origin.x,
                      eye_m.z / unit_m.z - (double)lod->levels[0].origin.z};
    lod->eye_x = (int32_t)clamp(eye.x, 0, 1 << MAX_SIDE_BITS);
    lod->eye_z = (int32_t)clamp(eye.z, 0, 1 << MAX_SIDE_BITS);
    glm_vec2_copy((vec2){(float)(eye.x - lod->eye_x), (float)(eye.z - lod->eye_z)}, lod->eye_rest);
    glm_vec2_copy((vec2){(float)unit_m.x, (float)unit_m.z}, lod->unit_m);
    lod->eye_y_m = eye_m.y;
}

bool patch_lod_holds(const patch_lod *lod, const mesh_input *input) {
    lod_ranges now = lod_ranges_for_heights(input->heights, input->view, input->centre);
    return lod_ranges_hold(&lod->ranges, &now, !input->may_lag);
}

void patch_lod_start(patch_lod *lod, const mesh_input *input, const patch_errors *errors,
                     const mesh_selection *selection) {
    const clipmap *map = input->heights;
    const projection *view = input->view;
    lod->cell_bits = __builtin_ctz((unsigned)errors[clipmap_coarsest(map)].cells);
    lod->per_cell = ldexpf(1, -lod->cell_bits);
    lod->ranges = lod_ranges_for_heights(map, view, input->centre);
    drop_small_ranges(lod, map);
    place_levels(lod, map, errors);

    const level *finest = &map->levels[lod->ranges.ranges[0].index];
    lod->least_blend = lod->ranges.count > 1 ? 1 - 2 * finest->presence : -1;
    patch_lod_place_eye(lod, map, view->eye_m);
    lod->low_m = selection->low_m;
    lod->high_m = selection->high_m;
    lod->view = screen_error_of(view);
    lod->exaggeration = view->exaggeration;
    lod->allowance_per_rad = screen_error_allowance(view) / ERROR_ALLOWANCE;
    lod->lod_per_unit = lod_most_change_m(&lod->ranges.metric, finest->spacing_m);
    lod->last_range = 0;
    memset(lod->cache, 0, sizeof lod->cache); // No diamond is centred on (0, 0).
}

/// A level's values for the diamond that reaches `1 << bits` from its centre, relative to the eye.
/// One that the level has none for has an infinite error.
static inline patch_diamond read_level(const patch_lod *lod, int range, int32_t x, int32_t z,
                                       int bits) {
    const patch_level *lv = &lod->levels[range];
    int mip = bits - lod->cell_bits - range;
    scarp_box near = box_grow(lv->valid, INT64_C(1) << bits);
    if (mip >= lv->errors->mip_count || !box_holds(near, x, z)) {
        return (patch_diamond){INFINITY, lod->low_m, lod->high_m};
    }
    int shift = bits - range;
    const patch_diamond *found =
        patch_diamond_at(&lv->errors->mips[mip], (lv->origin.x >> shift) + (x >> bits),
                         (lv->origin.z >> shift) + (z >> bits));
    return (patch_diamond){found->error_m, (float)(found->min_m - lod->eye_y_m),
                           (float)(found->max_m - lod->eye_y_m)};
}

/// A diamond's error as a share of what is allowed, from one level's values.
static inline float error_ratio(const patch_lod *lod, patch_diamond values, const vec3 at_m,
                                float radius_m) {
    if (!(values.min_m <= values.max_m)) {
        return 0;
    }
    float y_m = smaller(larger(0, values.min_m), values.max_m) * lod->exaggeration;
    float cell_m = radius_m * lod->per_cell;
    return (values.error_m + lod->view.bend_per_m * cell_m * cell_m) * lod->allowance_per_rad *
           screen_scale_at(&lod->view, at_m[0], y_m, at_m[2], radius_m).rad_per_m;
}

/// What a diamond asks for, before its parents limit it.
static patch_split own_split(patch_lod *lod, int32_t x, int32_t z, int bits) {
    vec3 at_m = {0};
    patch_lod_position(lod, x, z, at_m);
    float half = (float)(1 << bits);
    float radius = x & z & 1 << bits ? GLM_SQRT2f * half : half;
    float lod_m = lod_distance_m(&lod->ranges.metric, at_m);
    float near_m = lod_m - radius * lod->lod_per_unit;
    // Its error depends on its children's, which reach past its own corners.
    float far_m = lod_m + 2 * half * lod->lod_per_unit;

    // The finest level that holds all of it, unless its new vertices are finer than that level.
    int own_level = bits - lod->cell_bits;
    int range = (int)min_i64(patch_lod_range(lod, far_m), own_level);
    const lod_range *held = &lod->ranges.ranges[range];
    float least_blend = range == 0 ? lod->least_blend : -1;
    float most = FULL_MORPH;
    float blend = 0;
    if (range == own_level) {
        // Only this level has its new vertices, so they are gone before it starts to blend.
        most = min_of_3(most, (held->blend_m - far_m) / (0.25F * half * lod->lod_per_unit),
                        -FULL_MORPH * least_blend);
    } else if (far_m > held->blend_m || least_blend > 0) {
        blend = larger((far_m - held->blend_m) / (held->end_m - held->blend_m), least_blend);
    }
    if (most <= 0) {
        return (patch_split){x, z, most, lod->low_m, lod->high_m};
    }

    patch_diamond values = read_level(lod, range, x, z, bits);
    float radius_m = radius * larger(lod->unit_m[0], lod->unit_m[1]);
    float ratio = error_ratio(lod, values, at_m, radius_m);
    if (blend > 0) {
        patch_diamond next = read_level(lod, range + 1, x, z, bits);
        ratio = ratio * (1 - blend) + error_ratio(lod, next, at_m, radius_m) * blend;
        values.min_m = smaller(values.min_m, next.min_m);
        values.max_m = larger(values.max_m, next.max_m);
    }
    float widest_m = WIDEST_RADIUS * larger(near_m, TINY_M);
    if (radius * lod->lod_per_unit > widest_m) {
        ratio = larger(radius * lod->lod_per_unit / widest_m, ratio);
    }
    float unseen_m = range > 0 && near_m < held[-1].end_m ? lod->levels[range].unseen_m : 0;
    if (unseen_m > 0 && !(values.min_m <= values.max_m)) { // A finer level may have an island.
        values = (patch_diamond){0, lod->low_m, lod->high_m};
    }
    return (patch_split){x, z, smaller((ratio - 1) * (1 / (PATCH_MORPH_RATIO - 1)), most),
                         values.min_m - unseen_m, values.max_m + unseen_m};
}

static inline patch_split *cache_entry(patch_lod *lod, int32_t x, int32_t z) {
    uint64_t key = (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
    return &lod->cache[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SPLIT_CACHE_BITS)];
}

static patch_split limited_split(patch_lod *lod, int32_t x, int32_t z) {
    int bits = __builtin_ctz((unsigned)(x | z));
    int32_t half = 1 << bits;
    patch_split split = own_split(lod, x, z, bits);

    // The parents are the two corners that the hypotenuse does not join.
    int32_t to_x = z & half;
    int32_t to_z = x & half;
    bool is_square = to_x & to_z;
    to_z = (is_square & !((x ^ z) & 2 * half)) ? -to_z : to_z;
    if (split.morph > 0 && !(is_square && half == lod->root_half)) {
        float first = patch_lod_split(lod, x + to_x, z + to_z)->morph;
        float second = patch_lod_split(lod, x - to_x, z - to_z)->morph;
        split.morph = smaller(split.morph, PARENT_GAIN * (smaller(first, second) - 1));
    }
    return split;
}

const patch_split *patch_lod_split(patch_lod *lod, int32_t x, int32_t z) {
    patch_split *cached = cache_entry(lod, x, z);
    if (cached->x != x || cached->z != z) {
        *cached = limited_split(lod, x, z);
    }
    return cached;
}
