#include "base/box.h"

#include <scarp/source.h>

static int64_t level_length(int64_t samples, int level) {
    int64_t cells = samples - 1;
    return 1 + (level < 0 ? cells * (INT64_C(1) << -level) : ceil_div(cells, INT64_C(1) << level));
}

scarp_box scarp_source_extent(const scarp_source *source, int level) {
    if (source->cols <= 0 || source->rows <= 0) {
        return (scarp_box){{-TEXEL_LIMIT, -TEXEL_LIMIT}, {TEXEL_LIMIT, TEXEL_LIMIT}};
    }
    return (scarp_box){{0, 0},
                       {level_length(source->cols, level), level_length(source->rows, level)}};
}

scarp_vec2 scarp_source_spacing_m(const scarp_source *source, int level) {
    return (scarp_vec2){ldexp(source->spacing_m.x > 0 ? source->spacing_m.x : 1, level),
                        ldexp(source->spacing_m.z > 0 ? source->spacing_m.z : 1, level)};
}
