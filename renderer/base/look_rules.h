// What follows from a look's map style and overlay.
#pragma once

#include <scarp/look.h>

/// The metres in the unit that heights are shown in, and its symbol.
static inline double look_unit_m(const scarp_look *look) {
    return look->in_feet ? 0.3048 : 1;
}

static inline const char *look_unit_name(const scarp_look *look) {
    return look->in_feet ? "ft" : "m";
}

/// The values that the one overlay layer holds.
static inline scarp_overlay look_overlay_values(const scarp_look *look) {
    switch (look->overlay) {
    case SCARP_OVERLAY_SLOPE:
    case SCARP_OVERLAY_ASPECT:
        return look->overlay;
    case SCARP_OVERLAY_VIEWSHED:
    case SCARP_OVERLAY_SUN_HOURS:
        return look->overlay_source ? look->overlay : SCARP_OVERLAY_NONE;
    default:
        return look->map == SCARP_MAP_SLOPE ? SCARP_OVERLAY_SLOPE : SCARP_OVERLAY_NONE;
    }
}

static inline scarp_map look_shown_map(const scarp_look *look) {
    bool has_slopes = look_overlay_values(look) == SCARP_OVERLAY_SLOPE;
    return look->map == SCARP_MAP_SLOPE && !has_slopes ? SCARP_MAP_HILLSHADE : look->map;
}
