// A few boxes that cover all that was added, and little else: dirty rectangles.
#pragma once

#include "base/box.h"

enum { BOX_LIST_LIMIT = 8 };

typedef struct box_list {
    scarp_box boxes[BOX_LIST_LIMIT];
    int count;
} box_list;

/// How many texels one box around both has, beyond what the two have.
static inline int64_t box_merge_cost(scarp_box a, scarp_box b) {
    return box_area(box_enclose(a, b)) - box_area(a) - box_area(b);
}

/// The box is merged with another if that costs nothing, or if the list is full.
static inline void box_list_add(box_list *list, scarp_box box) {
    if (box_is_empty(box)) {
        return;
    }
    int best = 0;
    for (int i = 1; i < list->count; i++) {
        if (box_merge_cost(list->boxes[i], box) < box_merge_cost(list->boxes[best], box)) {
            best = i;
        }
    }
    if (list->count == BOX_LIST_LIMIT ||
        (list->count > 0 && box_merge_cost(list->boxes[best], box) <= 0)) {
        list->boxes[best] = box_enclose(list->boxes[best], box);
    } else {
        list->boxes[list->count++] = box;
    }
}
