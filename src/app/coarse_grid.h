// A small grid of heights over a wide area, for choosing viewpoints and for the minimap.
#pragma once

#include <scarp/source.h>

enum { SURVEY_SIDE = 256 };

typedef struct survey {
    int cols, rows;
    scarp_vec2 spacing_m;
    scarp_area area_m; ///< What the heights cover.
    float heights_m[SURVEY_SIDE * SURVEY_SIDE];
} survey;

/// Surveys all of a source with an extent, or some 30 km of an endless one around `centre_m`.
void survey_take(survey *into, const scarp_source *source, scarp_vec2 centre_m);

/// Blends the nearest heights. NaN outside the area, and where there is no data.
double survey_height_m(const survey *from, scarp_vec2 at_m);

/// The ground that a source with an extent covers.
scarp_area source_area_m(const scarp_source *source);
