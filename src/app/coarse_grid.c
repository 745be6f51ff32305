#include "app/coarse_grid.h"

#include <math.h>

static const double ENDLESS_SURVEY_M = 30000;

scarp_area source_area_m(const scarp_source *source) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, 0);
    return (scarp_area){.max = {(double)(source->cols - 1) * spacing_m.x,
                                (double)(source->rows - 1) * spacing_m.z}};
}

static bool is_wide_enough(const scarp_source *source, int level) {
    if (source->cols == 0) {
        return scarp_source_spacing_m(source, level).x * SURVEY_SIDE >= ENDLESS_SURVEY_M;
    }
    scarp_box extent = scarp_source_extent(source, level);
    return extent.max.x <= SURVEY_SIDE && extent.max.z <= SURVEY_SIDE;
}

void survey_take(survey *into, const scarp_source *source, scarp_vec2 centre_m) {
    int level = 0;
    while (level < 30 && !is_wide_enough(source, level)) {
        level++;
    }
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_box box = scarp_source_extent(source, level);
    if (source->cols == 0) {
        box.min = (scarp_texel){llround(centre_m.x / spacing_m.x) - SURVEY_SIDE / 2,
                                llround(centre_m.z / spacing_m.z) - SURVEY_SIDE / 2};
        box.max = (scarp_texel){box.min.x + SURVEY_SIDE, box.min.z + SURVEY_SIDE};
    }
    source->fill(source->user, level, box, into->heights_m);
    into->cols = (int)(box.max.x - box.min.x);
    into->rows = (int)(box.max.z - box.min.z);
    into->spacing_m = spacing_m;
    into->area_m =
        source->cols
            ? source_area_m(source)
            : (scarp_area){
                  {(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
                  {(double)(box.max.x - 1) * spacing_m.x, (double)(box.max.z - 1) * spacing_m.z}};
}

double survey_height_m(const survey *from, scarp_vec2 at_m) {
    scarp_area area_m = from->area_m;
    if (!(at_m.x >= area_m.min.x && at_m.x <= area_m.max.x && at_m.z >= area_m.min.z &&
          at_m.z <= area_m.max.z)) {
        return NAN;
    }
    double x = (at_m.x - area_m.min.x) / from->spacing_m.x;
    double z = (at_m.z - area_m.min.z) / from->spacing_m.z;
    int col = (int)x;
    int row = (int)z;
    const float *north = &from->heights_m[row * from->cols + col];
    const float *south = row + 1 < from->rows ? north + from->cols : north;
    int east = col + 1 < from->cols;
    double north_m = north[0] + (north[east] - north[0]) * (x - col);
    double south_m = south[0] + (south[east] - south[0]) * (x - col);
    return north_m + (south_m - north_m) * (z - row);
}
