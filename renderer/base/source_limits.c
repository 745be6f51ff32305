#include "base/source_limits.h"

#include "base/box.h"
#include "base/status.h"

static bool spacing_is_valid(double spacing_m) {
    return spacing_m == 0 || (spacing_m >= 1e-6 && spacing_m <= 1e9);
}

scarp_status source_check(const scarp_source *source, const char *name, int64_t max_samples,
                          scarp_error *error) {
    const char *problem = NULL;
    if (!source->fill) {
        problem = "fill is NULL";
    } else if (!spacing_is_valid(source->spacing_m.x) || !spacing_is_valid(source->spacing_m.z)) {
        problem = "spacing_m must be from 1e-6 to 1e9";
    } else if (!isfinite(source->origin_m.x + source->origin_m.z)) {
        problem = "origin_m must be finite";
    } else if (source->finest_level > 0 || source->finest_level < FINEST_LEVEL) {
        problem = "finest_level must be from -20 to 0";
    } else if ((source->cols || source->rows) &&
               (min_i64(source->cols, source->rows) < 1 ||
                max_i64(source->cols, source->rows) > max_samples)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "%s: cols and rows must both be 0, or both be from 1 to %lld", name,
                    (long long)max_samples);
    }
    return problem ? fail(error, SCARP_BAD_ARGUMENT, "%s: %s", name, problem) : SCARP_OK;
}
