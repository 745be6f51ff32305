// Puts heights on a map's contours, where they run straight and have room.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/products/map/top_view.h"

enum { MAX_CONTOUR_LABELS = 256 };

typedef struct contour_label {
    point_px at;
    double angle_deg, height_m;
    double cost; ///< Lower for a better place.
} contour_label;

typedef struct contour_labels {
    int capital_px, count;
    contour_label labels[MAX_CONTOUR_LABELS];
    double unit_m; ///< That heights are written in.
} contour_labels;

/// Labels the heavy contours between two corners, or all of them where there are few. Returns false
/// for lack of memory.
bool contour_labels_place(contour_labels *self, const top_view *top, const scarp_look *look,
                          point_px min, point_px max, int capital_px);

void contour_labels_draw(const contour_labels *self, canvas *ui);
