// The option that picks a rectangle of the ground.
#pragma once

#include "app/common/io/options.h"
#include "app/common/scene/path.h"

#include <math.h>

static inline bool read_crop(const char *text, void *field) {
    double given_m[4];
    if (options_split_numbers(text, ',', given_m, 4) != 4) {
        return false;
    }
    scarp_area *crop_m = field;
    *crop_m =
        (scarp_area){{given_m[0], given_m[1]}, {given_m[0] + given_m[2], given_m[1] + given_m[3]}};
    return crop_m->max.x > crop_m->min.x && crop_m->max.z > crop_m->min.z &&
           fabs(given_m[0]) + fabs(given_m[1]) + given_m[2] + given_m[3] <= MAX_COORDINATE_M;
}

/// The row of an option table whose struct has a `scarp_area` at `field_offset`.
#define CROP_OPTION(help, field_offset)                                  \
    {                                                                    \
        "crop", "X,Z,WIDTH,LENGTH", help, OPTION_CUSTOM,                 \
            .offset = (field_offset), .parse = read_crop,                \
            .expected = "X,Z,WIDTH,LENGTH in metres, with sizes above 0" \
    }
