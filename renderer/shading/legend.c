// The colours and lines of the map styles and the overlays.
#include "base/look_rules.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const uint8_t height_colours[SCARP_LEGEND_COLOURS][3] = {
    {74, 130, 92},   {126, 166, 104}, {186, 198, 128}, {232, 218, 156},
    {218, 178, 118}, {184, 134, 98},  {186, 166, 156}, {250, 250, 250}};

// Darker with every step, so that the order survives colour blindness and a grey print.
static const uint8_t slope_colours[SCARP_LEGEND_COLOURS][3] = {
    {244, 246, 236}, {226, 234, 190}, {246, 206, 96}, {238, 142, 56},
    {208, 72, 60},   {146, 38, 96},   {78, 28, 104},  {28, 20, 56}};

static const uint8_t paper_colours[SCARP_LEGEND_COLOURS][3] = {
    {204, 224, 188}, {218, 231, 198}, {232, 237, 208}, {242, 239, 216},
    {244, 235, 212}, {242, 230, 212}, {244, 238, 230}, {252, 252, 252}};

static const scarp_overlay_legend SLOPE_LEGEND = {"Slope",
                                                  5,
                                                  {{0, {0, 0, 0, 0}, "under 30°"},
                                                   {30, {250, 228, 30, 190}, "30–35°"},
                                                   {35, {245, 135, 25, 190}, "35–40°"},
                                                   {40, {220, 25, 45, 190}, "40–45°"},
                                                   {45, {130, 50, 175, 190}, "over 45°"}}};

// Cold toward the north and warm toward the south.
static const scarp_overlay_legend ASPECT_LEGEND = {"Aspect",
                                                   8,
                                                   {{-22.5, {50, 90, 220, 190}, "N"},
                                                    {22.5, {40, 185, 215, 190}, "NE"},
                                                    {67.5, {70, 190, 90, 190}, "E"},
                                                    {112.5, {205, 225, 60, 190}, "SE"},
                                                    {157.5, {255, 185, 40, 190}, "S"},
                                                    {202.5, {245, 95, 45, 190}, "SW"},
                                                    {247.5, {220, 60, 150, 190}, "W"},
                                                    {292.5, {135, 70, 205, 190}, "NW"}}};

static const scarp_overlay_legend VIEWSHED_LEGEND = {
    "Viewshed", 2, {{0, {25, 20, 70, 140}, "hidden"}, {0.5, {255, 225, 70, 110}, "in sight"}}};

static const uint8_t sun_colours[SCARP_LEGEND_COLOURS][4] = {
    {15, 15, 60, 185},  {60, 35, 135, 185},  {120, 45, 155, 185}, {180, 60, 135, 185},
    {225, 95, 95, 185}, {248, 145, 60, 185}, {253, 198, 55, 185}, {252, 245, 130, 185}};

// The round step (1, 2 or 5 times a power of ten) that gives at most 40 lines.
static double round_step(double range) {
    double least = range / 40;
    double power = pow(10, floor(log10(least)));
    double ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

scarp_legend scarp_look_legend(const scarp_look *look) {
    scarp_legend legend = {0};
    if (!look) {
        return legend;
    }
    bool has_range = isfinite(look->high_m - look->low_m) && look->high_m > look->low_m;
    double low_m = has_range ? look->low_m : 0;
    double high_m = has_range ? look->high_m : 3000;
    switch (look_shown_map(look)) {
    case SCARP_MAP_HEIGHT:
        legend = (scarp_legend){.low = low_m, .high = high_m};
        memcpy(legend.colours, height_colours, sizeof legend.colours);
        break;
    case SCARP_MAP_SLOPE:
        legend.high = 70;
        memcpy(legend.colours, slope_colours, sizeof legend.colours);
        break;
    case SCARP_MAP_CONTOURS:
        legend = (scarp_legend){.low = low_m, .high = high_m};
        memcpy(legend.colours, paper_colours, sizeof legend.colours);
        break;
    default:
        memset(legend.colours, 240, sizeof legend.colours);
    }
    bool has_step = isfinite(look->contour_m) && look->contour_m > 0;
    if (look->map == SCARP_MAP_CONTOURS || look->overlay == SCARP_OVERLAY_CONTOURS ||
        (look->overlay != SCARP_OVERLAY_NONE && has_step)) {
        double unit_m = look_unit_m(look);
        legend.contour_m =
            has_step ? look->contour_m : unit_m * round_step((high_m - low_m) / unit_m);
    }
    return legend;
}

/// The classes span the look's day, in steps of half hours.
static scarp_overlay_legend sun_legend(const scarp_look *look) {
    scarp_look moment = *look;
    moment.sun = (scarp_vec3){0};
    double midnight_s = look->utc_s - 3600 * scarp_look_sky(&moment).time_h;
    double day_h = 0;
    for (int half = 0; half < 48; half++) {
        moment.time_h = (half + 0.5) / 2;
        moment.utc_s = look->utc_s != 0 ? midnight_s + 3600 * moment.time_h : 0;
        day_h += scarp_look_sky(&moment).sun.y > 0 ? 0.5 : 0;
    }
    const int most = SCARP_LEGEND_COLOURS - 1;
    double step_h = fmax(ceil(2 * day_h / most), 1) / 2;
    int last = (int)fmax(round(day_h / step_h), 1);
    scarp_overlay_legend legend = {"Hours of sun", last + 1, {{.label = "none"}}};
    for (int i = 0; i <= last; i++) {
        scarp_overlay_class *own = &legend.classes[i];
        memcpy(own->rgba, sun_colours[(i * most + last / 2) / last], sizeof own->rgba);
        if (i > 0) {
            own->least = (i - 1) * step_h + 0.05; // Clear of the values, which are whole steps.
            snprintf(own->label, sizeof own->label, i < last ? "%.3g–%.3g" : "over %.3g",
                     (i - 1) * step_h, i * step_h);
        }
    }
    return legend;
}

scarp_overlay_legend scarp_look_overlay_legend(const scarp_look *look) {
    switch (look ? look->overlay : SCARP_OVERLAY_NONE) {
    case SCARP_OVERLAY_SLOPE:
        return SLOPE_LEGEND;
    case SCARP_OVERLAY_ASPECT:
        return ASPECT_LEGEND;
    case SCARP_OVERLAY_VIEWSHED:
        return VIEWSHED_LEGEND;
    case SCARP_OVERLAY_SUN_HOURS:
        return sun_legend(look);
    default:
        return (scarp_overlay_legend){.title = ""};
    }
}
