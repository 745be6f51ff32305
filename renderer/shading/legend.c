// The colours and lines of the map styles.
#include <math.h>
#include <scarp/look.h>
#include <string.h>

static const uint8_t height_colours[SCARP_LEGEND_COLOURS][3] = {
    {74, 130, 92},   {126, 166, 104}, {186, 198, 128}, {232, 218, 156},
    {218, 178, 118}, {184, 134, 98},  {186, 166, 156}, {250, 250, 250}};

// Darker with every step, so that the order survives colour blindness and a grey print.
static const uint8_t slope_colours[SCARP_LEGEND_COLOURS][3] = {
    {244, 246, 236}, {226, 234, 170}, {246, 206, 96}, {238, 142, 56},
    {208, 72, 60},   {146, 38, 96},   {78, 28, 104},  {28, 20, 56}};

static const uint8_t paper_colours[SCARP_LEGEND_COLOURS][3] = {
    {204, 224, 188}, {218, 231, 198}, {232, 237, 208}, {242, 239, 216},
    {244, 235, 212}, {242, 230, 212}, {244, 238, 230}, {252, 252, 252}};

// The round step (1, 2 or 5 times a power of ten) that gives at most 40 lines.
static double round_step_m(double range_m) {
    double least_m = range_m / 40;
    double power_m = pow(10, floor(log10(least_m)));
    double ratio = least_m / power_m;
    return power_m * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

scarp_legend scarp_look_legend(const scarp_look *look) {
    scarp_legend legend = {0};
    if (!look) {
        return legend;
    }
    bool has_range = isfinite(look->high_m - look->low_m) && look->high_m > look->low_m;
    double low_m = has_range ? look->low_m : 0;
    double high_m = has_range ? look->high_m : 3000;
    switch (look->map) {
    case SCARP_MAP_HEIGHT:
        legend = (scarp_legend){.low = low_m, .high = high_m};
        memcpy(legend.colours, height_colours, sizeof legend.colours);
        break;
    case SCARP_MAP_SLOPE:
        legend.high = 70;
        memcpy(legend.colours, slope_colours, sizeof legend.colours);
        break;
    case SCARP_MAP_CONTOURS:
        legend = (scarp_legend){.low = low_m, .high = high_m, .contour_m = look->contour_m};
        if (!isfinite(legend.contour_m) || legend.contour_m <= 0) {
            legend.contour_m = round_step_m(high_m - low_m);
        }
        memcpy(legend.colours, paper_colours, sizeof legend.colours);
        break;
    default:
        memset(legend.colours, 240, sizeof legend.colours);
    }
    return legend;
}
