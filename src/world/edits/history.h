// Undo and redo. A stroke keeps a copy of each tile as it first found it, and undoing or redoing
// swaps the two, so neither can fail. Decals are only ever added, so their count is swapped.
#pragma once

#include "world/edits/edit_tiles.h"

enum { HISTORY_TILE_LIMIT = 16384 }; ///< 64 MiB. The oldest strokes are dropped to keep to it.

typedef struct tile_copy {
    struct tile_copy *next;
    edit_tile *tile;
    float offsets_m[EDIT_TILE_TEXELS];
} tile_copy;

typedef struct edit_stroke {
    struct edit_stroke *older, *newer;
    tile_copy *copies;
    scarp_area area_m;
    uint64_t other_state; ///< The state that swapping the copies leads to.
    size_t other_decal_count;
} edit_stroke;

/// All zeros is empty.
typedef struct edit_history {
    edit_stroke *oldest;
    edit_stroke *done; ///< The newest stroke that is in effect; those after it can be redone.
    bool open;         ///< Whether `done` takes more dabs.
    size_t copy_count;
    size_t decal_count; ///< Of those in effect. The caller counts each that it adds.
    uint64_t stroke_count;
    uint64_t state, state_count; ///< Equal states have equal edits.
} edit_history;

/// Prepares a dab that is about to change `tiles`, which cover `area_m`: it opens a stroke if none
/// is open, and forgets what could be redone. Returns false, with no effect, if memory runs out.
bool edit_history_record(edit_history *history, edit_tile *const *tiles, size_t count,
                         scarp_area area_m);

/// Each returns the stroke that it swapped, or NULL.
const edit_stroke *edit_history_undo(edit_history *history);
const edit_stroke *edit_history_redo(edit_history *history);

void edit_history_free(edit_history *history);
