// One clipmap level: a window onto a source, and the transfer that brings it up to date.
//
// A transfer starts with a move of the bounds. Its strips, and any edited boxes, are handed out in
// pieces; when the last piece has arrived, the whole window is valid again. Meanwhile `valid` is
// only what the move left untouched, so a reader never sees a stale texel.
#pragma once

#include "base/box_list.h"
#include "base/triangle.h"
#include "clipmap/toroidal_grid.h"

#include <scarp/bounds.h>
#include <scarp/source.h>

/// Two strips, or four around what a larger window kept, and the edited boxes.
enum { TRANSFER_BOXES = 4 + BOX_LIST_LIMIT };

/// This share of a window's size, at each edge, is not used for shading, so that the picture does
/// not change as the window steps or lags a little behind the eye.
#define LEVEL_SLACK 0.03
#define LEVEL_RADIUS (0.5 - LEVEL_SLACK)

/// A level is needed while the ground is nearer to the focus than this share of its window's size.
#define LEVEL_REACH 0.45

typedef struct transfer {
    scarp_strips strips;
    scarp_box boxes[TRANSFER_BOXES]; ///< What is to be filled, within the extent.
    int box_count;
    int next_box; ///< With `next`, where the next piece starts.
    scarp_texel next;
    int pieces_out; ///< Handed out and not yet arrived.
    bool has_edit, abandoned;
} transfer;

typedef struct level {
    int number;
    scarp_vec2 spacing_m, origin_m;
    scarp_box extent;
    bool is_unpadded; ///< A window that holds the extent needs no padding, nor a power of two.

    bool active;    ///< The view needs it, so it follows the eye.
    float presence; ///< Falls from 1 to 0 before the level stops being active.
    struct {
        scarp_vec2 centre_m;
        int size_texels;
    } wanted;
    int idle_updates; ///< For how long it has had more storage than it needs.

    scarp_bounds bounds; ///< Its size is 0 while the level has no storage.
    scarp_box valid;     ///< The texels that hold the source's data.
    box_list edited;     ///< Changed in the source, and not yet part of a transfer.
    float error_m;       ///< The most that finer levels add to any texel since the last jump.
    transfer pending;
    toroidal_grid heights;

    scarp_strips arrived;            ///< The strips of a transfer that ended in this update.
    scarp_box fresh[TRANSFER_BOXES]; ///< All that became valid or changed in this update.
    int fresh_count;
} level;

level level_make(const scarp_source *source, int number);

/// The size that the level takes when windows have `size_texels`: less if its extent is small.
int level_fitted_size(const level *lv, int size_texels);

/// The extent, rounded up to the blocks that the CPU mesh's errors are kept for.
scarp_box level_padded_extent(const level *lv);

/// Half the side of the largest such block, in a level of this size.
static inline int64_t level_block_texels(int size_texels) {
    return size_texels / 8;
}

/// Gives the level a new size, or none, around its wanted centre. `valid` becomes what is left of
/// it in the new window, which the caller must write again. No transfer may be running.
void level_resize(level *lv, int size_texels);

/// The texel nearest to a point, which may be outside the extent.
scarp_texel level_texel_at(const level *lv, scarp_vec2 at_m);

/// The ground between the first and the last texel of `box`.
scarp_area level_area_m(const level *lv, scarp_box box);

/// Whether the valid texels include the one nearest to a point, or to the extent if it is outside.
bool level_holds(const level *lv, scarp_vec2 at_m);

/// The triangulated surface of a level of heights. NaN beyond the valid texels.
triangle_plane level_surface_at(const level *lv, scarp_vec2 at_m);

/// The valid texels that the window has wherever its margin leaves it. This box glides with the
/// eye, while the window moves in steps.
scarp_box level_steady_box(const level *lv);

/// The texels that are in the window and the extent.
static inline scarp_box level_held_box(const level *lv) {
    return box_intersect(scarp_bounds_window(&lv->bounds), lv->extent);
}

static inline double level_diagonal_m(const level *lv) {
    return lv->bounds.size_texels * hypot(lv->spacing_m.x, lv->spacing_m.z);
}

static inline bool level_is_drawable(const level *lv) {
    return lv->active && !box_is_empty(lv->valid);
}

static inline bool level_is_busy(const level *lv) {
    return lv->pending.next_box < lv->pending.box_count || lv->pending.pieces_out > 0;
}

/// Whether it holds all that is drawn from it, with every edit. It may still be a strip behind.
bool level_is_loaded(const level *lv);

/// Whether the wanted window shares nothing with the present one.
bool level_has_jumped(const level *lv);

/// Gives up the running transfer and the valid texels. `cancelled` of its pieces will not arrive.
void level_abandon(level *lv, int cancelled);

/// Moves the window and starts a transfer, if one is needed. None may be running. Returns whether
/// it did.
bool level_follow(level *lv);

/// The next piece of the transfer, of at most `most_texels`; empty if all are handed out.
scarp_box level_next_piece(const level *lv, int64_t most_texels);
void level_hand_out(level *lv, scarp_box piece_box);
void level_piece_arrived(level *lv, float error_m);

/// Notes that the source has changed in an area.
void level_mark_edited(level *lv, scarp_area area_m);

/// Has a box filled again by the next transfer.
void level_mark_stale(level *lv, scarp_box box);
