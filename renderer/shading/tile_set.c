#include "shading/tile_set.h"

#include "base/box.h"

/// Tiles are a multiple of this wide, so that they hold whole blocks of pixels at half the size.
enum { ALIGNMENT_TEXELS = 8 };

static scarp_box tiles_of(const tile_set *set, scarp_box box) {
    int64_t side = set->tile_texels;
    return box_is_empty(box) ? (scarp_box){0}
                             : (scarp_box){{floor_div(box.min.x, side), floor_div(box.min.z, side)},
                                           {ceil_div(box.max.x, side), ceil_div(box.max.z, side)}};
}

static uint64_t low_bits(int64_t count) {
    return (UINT64_C(1) << count) - 1;
}

tile_set tile_set_over(scarp_box box, int size_texels) {
    int64_t blocks = ceil_div(size_texels, (int64_t)ALIGNMENT_TEXELS * (TILE_SET_ROWS - 1));
    return (tile_set){box, .tile_texels = (int)blocks * ALIGNMENT_TEXELS};
}

void tile_set_add(tile_set *set, scarp_box box) {
    scarp_texel first = {floor_div(set->box.min.x, set->tile_texels),
                         floor_div(set->box.min.z, set->tile_texels)};
    scarp_box added = tiles_of(set, box_intersect(box, set->box));
    for (int64_t z = added.min.z; z < added.max.z; z++) {
        set->rows[z - first.z] |= low_bits(box_width(added)) << (added.min.x - first.x);
    }
}

// Puts the tiles of `other` in the rows and bits that they have in `set`.
static void align(const tile_set *set, const tile_set *other, uint64_t rows[TILE_SET_ROWS]) {
    if (set->tile_texels != other->tile_texels || box_is_empty(other->box)) {
        return;
    }
    scarp_box own = tiles_of(set, set->box);
    scarp_box theirs = tiles_of(other, other->box);
    scarp_box both = box_intersect(own, theirs);
    for (int64_t z = both.min.z; z < both.max.z; z++) {
        uint64_t row = other->rows[z - theirs.min.z] >> (both.min.x - theirs.min.x);
        rows[z - own.min.z] = (row & low_bits(box_width(both))) << (both.min.x - own.min.x);
    }
}

void tile_set_unite(tile_set *set, const tile_set *other) {
    uint64_t rows[TILE_SET_ROWS] = {0};
    align(set, other, rows);
    for (int z = 0; z < TILE_SET_ROWS; z++) {
        set->rows[z] |= rows[z];
    }
}

void tile_set_subtract(tile_set *set, const tile_set *other) {
    uint64_t rows[TILE_SET_ROWS] = {0};
    align(set, other, rows);
    for (int z = 0; z < TILE_SET_ROWS; z++) {
        set->rows[z] &= ~rows[z];
    }
}

tile_set tile_set_within(const tile_set *set, scarp_box box) {
    tile_set part = {box_intersect(set->box, box), .tile_texels = set->tile_texels};
    tile_set_unite(&part, set);
    return part;
}

bool tile_set_take(tile_set *set, scarp_box *taken) {
    int top = 0;
    while (top < TILE_SET_ROWS && !set->rows[top]) {
        top++;
    }
    if (top == TILE_SET_ROWS) {
        return false;
    }
    int left = __builtin_ctzll(set->rows[top]);
    int width = __builtin_ctzll(~(set->rows[top] >> left));
    uint64_t run = low_bits(width) << left;
    int bottom = top;
    while (bottom < TILE_SET_ROWS && (set->rows[bottom] & run) == run) {
        set->rows[bottom++] &= ~run;
    }
    scarp_texel first = tiles_of(set, set->box).min;
    int64_t side = set->tile_texels;
    *taken = box_intersect(
        set->box, (scarp_box){{(first.x + left) * side, (first.z + top) * side},
                              {(first.x + left + width) * side, (first.z + bottom) * side}});
    return true;
}
