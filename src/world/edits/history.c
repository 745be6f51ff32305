#include "world/edits/history.h"

#include "world/height_boxes.h"

#include <stdlib.h>
#include <string.h>

/// Returns how many there were.
static size_t free_copies(tile_copy *copy) {
    size_t count = 0;
    for (tile_copy *next = NULL; copy; copy = next, count++) {
        next = copy->next;
        free(copy);
    }
    return count;
}

/// Returns the stroke after it.
static edit_stroke *free_stroke(edit_history *history, edit_stroke *stroke) {
    edit_stroke *newer = stroke->newer;
    history->copy_count -= free_copies(stroke->copies);
    free(stroke);
    return newer;
}

/// The link to the first stroke that can be redone.
static edit_stroke **undone(edit_history *history) {
    return history->done ? &history->done->newer : &history->oldest;
}

static void open_stroke(edit_history *history, edit_stroke *stroke, scarp_area area_m) {
    edit_stroke **link = undone(history);
    while (*link) {
        *link = free_stroke(history, *link);
    }
    *stroke = (edit_stroke){.older = history->done,
                            .area_m = area_m,
                            .other_state = history->state,
                            .other_decal_count = history->decal_count};
    *link = stroke;
    history->done = stroke;
    history->open = true;
    history->stroke_count++;
}

static void keep_copies(edit_history *history, tile_copy *copies) {
    while (copies) {
        tile_copy *copy = copies;
        copies = copy->next;
        memcpy(copy->offsets_m, copy->tile->offsets_m, sizeof copy->offsets_m);
        copy->tile->stroke = history->stroke_count;
        copy->next = history->done->copies;
        history->done->copies = copy;
        history->copy_count++;
    }
    while (history->copy_count > HISTORY_TILE_LIMIT && history->oldest != history->done) {
        history->oldest = free_stroke(history, history->oldest);
        history->oldest->older = NULL;
    }
}

bool edit_history_record(edit_history *history, edit_tile *const *tiles, size_t count,
                         scarp_area area_m) {
    tile_copy *copies = NULL;
    for (size_t i = 0; i < count; i++) {
        if (history->open && tiles[i]->stroke == history->stroke_count) {
            continue;
        }
        tile_copy *copy = malloc(sizeof *copy);
        if (!copy) {
            free_copies(copies);
            return false;
        }
        copy->next = copies;
        copy->tile = tiles[i];
        copies = copy;
    }
    if (!history->open) {
        edit_stroke *stroke = malloc(sizeof *stroke);
        if (!stroke) {
            free_copies(copies);
            return false;
        }
        open_stroke(history, stroke, area_m);
    }
    history->done->area_m = area_enclose(history->done->area_m, area_m);
    history->state = ++history->state_count;
    keep_copies(history, copies);
    return true;
}

static void swap_stroke(edit_history *history, edit_stroke *stroke) {
    for (tile_copy *copy = stroke->copies; copy; copy = copy->next) {
        float held_m[EDIT_TILE_TEXELS];
        memcpy(held_m, copy->offsets_m, sizeof held_m);
        memcpy(copy->offsets_m, copy->tile->offsets_m, sizeof held_m);
        memcpy(copy->tile->offsets_m, held_m, sizeof held_m);
        edit_tile_update_range(copy->tile);
    }
    uint64_t state = stroke->other_state;
    stroke->other_state = history->state;
    history->state = state;
    size_t decal_count = stroke->other_decal_count;
    stroke->other_decal_count = history->decal_count;
    history->decal_count = decal_count;
}

const edit_stroke *edit_history_undo(edit_history *history) {
    history->open = false;
    edit_stroke *stroke = history->done;
    if (stroke) {
        swap_stroke(history, stroke);
        history->done = stroke->older;
    }
    return stroke;
}

const edit_stroke *edit_history_redo(edit_history *history) {
    history->open = false;
    edit_stroke *stroke = *undone(history);
    if (stroke) {
        swap_stroke(history, stroke);
        history->done = stroke;
    }
    return stroke;
}

void edit_history_free(edit_history *history) {
    while (history->oldest) {
        history->oldest = free_stroke(history, history->oldest);
    }
    *history = (edit_history){0};
}
