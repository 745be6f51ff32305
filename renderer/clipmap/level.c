#include "clipmap/level.h"

enum {
    MIN_SIZE_TEXELS = 16,
    FITTED_STEP_TEXELS = 128, ///< Keeps half of a size a whole number of its window's steps.
    STEPS_PER_WINDOW = 64,    ///< Columns 16 texels wide upload at half the cost of those 4 wide.
    PIECE_WIDTH_TEXELS = 256, ///< Sources work in tiles, so squarish pieces suit them best.
    EDIT_SPREAD_TEXELS = 2,   ///< How much further an edit may reach in a filtered level.
};

level level_make(const scarp_source *source, int number) {
    return (level){.number = number,
                   .spacing_m = scarp_source_spacing_m(source, number),
                   .origin_m = source->origin_m,
                   .extent = scarp_source_extent(source, number)};
}

static scarp_box padded(const level *lv, int size_texels) {
    scarp_box extent = lv->extent;
    int64_t block = lv->is_unpadded ? 1 : level_block_texels(size_texels);
    extent.max.x = ceil_div(extent.max.x - 1, block) * block + 1;
    extent.max.z = ceil_div(extent.max.z - 1, block) * block + 1;
    return extent;
}

int level_fitted_size(const level *lv, int size_texels) {
    for (int size = MIN_SIZE_TEXELS; size < size_texels;
         size += lv->is_unpadded && size > FITTED_STEP_TEXELS ? FITTED_STEP_TEXELS : size) {
        scarp_box whole = padded(lv, size);
        if (box_width(whole) <= size && box_height(whole) <= size) {
            return size;
        }
    }
    return size_texels;
}

scarp_box level_padded_extent(const level *lv) {
    return padded(lv, lv->bounds.size_texels);
}

scarp_texel level_texel_at(const level *lv, scarp_vec2 at_m) {
    return (scarp_texel){texel_floor((at_m.x - lv->origin_m.x) / lv->spacing_m.x + 0.5),
                         texel_floor((at_m.z - lv->origin_m.z) / lv->spacing_m.z + 0.5)};
}

scarp_area level_area_m(const level *lv, scarp_box box) {
    return (scarp_area){{lv->origin_m.x + (double)box.min.x * lv->spacing_m.x,
                         lv->origin_m.z + (double)box.min.z * lv->spacing_m.z},
                        {lv->origin_m.x + (double)(box.max.x - 1) * lv->spacing_m.x,
                         lv->origin_m.z + (double)(box.max.z - 1) * lv->spacing_m.z}};
}

bool level_holds(const level *lv, scarp_vec2 at_m) {
    scarp_texel texel = box_nearest(lv->extent, level_texel_at(lv, at_m));
    return box_holds(lv->valid, texel.x, texel.z);
}

triangle_plane level_surface_at(const level *lv, scarp_vec2 at_m) {
    scarp_vec2 at = {at_m.x / lv->spacing_m.x, at_m.z / lv->spacing_m.z};
    scarp_texel cell = {texel_floor(at.x), texel_floor(at.z)};
    if (!box_holds(lv->valid, cell.x, cell.z) || !box_holds(lv->valid, cell.x + 1, cell.z + 1)) {
        return (triangle_plane){.height_m = NAN};
    }
    float corners_m[4];
    for (int i = 0; i < 4; i++) {
        corners_m[i] = *toroidal_grid_at(&lv->heights, cell.x + i % 2, cell.z + i / 2);
    }
    return triangle_at(corners_m, cell, at.x - (double)cell.x, at.z - (double)cell.z);
}

/// Follows the eye on one axis, but no further than the window needs to reach the extent's edge.
static int64_t wanted_centre(const scarp_bounds *bounds, int64_t eye, int64_t min, int64_t max) {
    int64_t half = bounds->size_texels / 2;
    if (max - min <= bounds->size_texels) {
        return half;
    }
    return clamp_i64(eye, min + half - bounds->multiple_texels,
                     max - half + bounds->multiple_texels);
}

static scarp_texel centre_for(const level *lv) {
    scarp_texel eye = level_texel_at(lv, lv->wanted.centre_m);
    scarp_box whole = level_padded_extent(lv);
    return (scarp_texel){wanted_centre(&lv->bounds, eye.x, whole.min.x, whole.max.x),
                         wanted_centre(&lv->bounds, eye.z, whole.min.z, whole.max.z)};
}

scarp_box level_steady_box(const level *lv) {
    scarp_texel centre = centre_for(lv);
    int64_t reach = lv->bounds.size_texels / 2 - lv->bounds.multiple_texels;
    scarp_box steady = box_intersect(box_grow((scarp_box){centre, centre}, reach), lv->valid);
    return box_is_empty(steady) ? lv->valid : steady;
}

static void add_box(transfer *pending, scarp_box box) {
    if (!box_is_empty(box)) {
        pending->boxes[pending->box_count++] = box;
    }
}

static void add_fresh(level *lv, scarp_box box) {
    // A loading update can end several transfers; what does not fit joins the last box.
    if (lv->fresh_count < TRANSFER_BOXES) {
        lv->fresh[lv->fresh_count++] = box;
    } else {
        lv->fresh[TRANSFER_BOXES - 1] = box_enclose(lv->fresh[TRANSFER_BOXES - 1], box);
    }
}

static void finish_transfer(level *lv) {
    const transfer *done = &lv->pending;
    if (!done->abandoned) {
        lv->valid = level_held_box(lv);
        lv->arrived = done->strips;
        for (int i = 0; i < done->box_count; i++) {
            add_fresh(lv, done->boxes[i]);
        }
    }
}

void level_resize(level *lv, int size_texels) {
    scarp_bounds_desc desc = scarp_bounds_defaults();
    desc.size_texels = size_texels;
    desc.multiple_texels = (int32_t)max_i64(desc.multiple_texels, size_texels / STEPS_PER_WINDOW);
    desc.centre = (scarp_texel){size_texels / 2, size_texels / 2};
    desc.metres_per_texel = fmin(lv->spacing_m.x, lv->spacing_m.z);
    lv->bounds = (scarp_bounds){0};
    if (size_texels > 0) {
        lv->bounds = scarp_bounds_make(&desc);
        scarp_bounds_move(&lv->bounds, centre_for(lv));
    }
    lv->valid = box_intersect(lv->valid, scarp_bounds_window(&lv->bounds));
    lv->heights = (toroidal_grid){.size = size_texels, .min_m = INFINITY, .max_m = -INFINITY};
    lv->idle_updates = 0;
    lv->fresh_count = 0;
    if (!box_is_empty(lv->valid)) {
        add_fresh(lv, lv->valid);
    }
}

bool level_is_loaded(const level *lv) {
    int64_t slack = (int64_t)(LEVEL_SLACK * lv->bounds.size_texels) + lv->bounds.multiple_texels;
    scarp_box needed =
        box_intersect(box_grow(scarp_bounds_window(&lv->bounds), -slack), lv->extent);
    bool awaits_edit = lv->edited.count > 0 || (level_is_busy(lv) && lv->pending.has_edit);
    return !box_is_empty(lv->valid) && box_equals(box_intersect(needed, lv->valid), needed) &&
           !awaits_edit && lv->bounds.size_texels >= lv->wanted.size_texels;
}

bool level_has_jumped(const level *lv) {
    scarp_bounds moved = lv->bounds;
    return box_is_empty(scarp_bounds_move(&moved, centre_for(lv)).untouched);
}

void level_abandon(level *lv, int cancelled) {
    lv->pending.abandoned = true;
    lv->pending.next_box = lv->pending.box_count;
    lv->pending.pieces_out -= cancelled;
    lv->valid = (scarp_box){0};
    lv->edited.count = 0;
}

bool level_follow(level *lv) {
    scarp_strips strips = scarp_bounds_move(&lv->bounds, centre_for(lv));
    scarp_box window = scarp_bounds_window(&lv->bounds);
    lv->valid = box_intersect(lv->valid, window);
    if (box_is_empty(lv->valid)) {
        strips = (scarp_strips){.count = 1, .boxes = {window}};
        lv->error_m = 0;
    }
    scarp_box missing[4] = {strips.boxes[0], strips.boxes[1]};
    if (!box_equals(lv->valid, box_intersect(strips.untouched, lv->extent))) {
        box_subtract(window, lv->valid, missing); // The window has grown.
    }
    lv->pending = (transfer){.strips = strips};
    for (int i = 0; i < 4; i++) {
        add_box(&lv->pending, box_intersect(missing[i], lv->extent));
    }
    for (int i = 0; i < lv->edited.count; i++) {
        scarp_box edited = box_intersect(lv->edited.boxes[i], lv->valid);
        lv->pending.has_edit |= !box_is_empty(edited);
        add_box(&lv->pending, edited);
    }
    lv->edited.count = 0;
    lv->pending.next = lv->pending.boxes[0].min;
    return lv->pending.box_count > 0;
}

scarp_box level_next_piece(const level *lv, int64_t most_texels) {
    const transfer *pending = &lv->pending;
    if (pending->next_box == pending->box_count) {
        return (scarp_box){0};
    }
    scarp_box box = pending->boxes[pending->next_box];
    int64_t width = max_i64(PIECE_WIDTH_TEXELS, most_texels / box_height(box));
    width = min_i64(min_i64(width, most_texels), box_width(box));
    scarp_texel end = {pending->next.x + width, pending->next.z + most_texels / width};
    return box_intersect(box, (scarp_box){pending->next, end});
}

void level_hand_out(level *lv, scarp_box piece_box) {
    transfer *pending = &lv->pending;
    scarp_box box = pending->boxes[pending->next_box];
    pending->pieces_out++;
    if (piece_box.max.x < box.max.x) {
        pending->next.x = piece_box.max.x;
    } else if (piece_box.max.z < box.max.z) {
        pending->next = (scarp_texel){box.min.x, piece_box.max.z};
    } else if (++pending->next_box < pending->box_count) {
        pending->next = pending->boxes[pending->next_box].min;
    }
}

void level_piece_arrived(level *lv, float error_m) {
    lv->error_m = fmaxf(lv->error_m, error_m);
    lv->pending.pieces_out--;
    if (!level_is_busy(lv)) {
        finish_transfer(lv);
    }
}

void level_mark_edited(level *lv, scarp_area area_m) {
    scarp_box box = {level_texel_at(lv, area_m.min), level_texel_at(lv, area_m.max)};
    level_mark_stale(lv, box_grow(box, EDIT_SPREAD_TEXELS + 1));
}

void level_mark_stale(level *lv, scarp_box box) {
    box_list_add(&lv->edited, box_intersect(box, scarp_bounds_window(&lv->bounds)));
}
