// Gives a heightmap that has no units the proportions of a landscape.
#include "dataset/import/georeference.h"

#include "base/box.h"
#include "base/reporter.h"

enum { TRANSECTS = 32, TRANSECT_SAMPLES = 2048 };

static const double HILLY_SLOPE = 0.25;
static const double STEEPEST_LIKELY_SLOPE = 1;

/// Rarely is a landscape taller than this share of its width.
static const double RELIEF_PER_WIDTH = 0.15;

typedef struct transect_stats {
    double mean_step; ///< Between neighbours in a row.
    double low, high;
} transect_stats;

static scarp_status sample_transects(raster *grid, transect_stats *found, scarp_error *error) {
    float row[TRANSECT_SAMPLES];
    int64_t length = min_i64(grid->cols, TRANSECT_SAMPLES);
    double low = INFINITY;
    double high = -INFINITY;
    double steps = 0;
    int64_t step_count = 0;
    for (int i = 0; i < TRANSECTS; i++) {
        scarp_texel start = {(grid->cols - length) * (i * 7 % TRANSECTS) / (TRANSECTS - 1),
                             grid->rows * (2 * i + 1) / 2 / TRANSECTS};
        scarp_status status = raster_read_heights(
            grid, (scarp_box){start, {start.x + length, start.z + 1}}, row, length, error);
        if (status != SCARP_OK) {
            return status;
        }
        for (int64_t x = 0; x < length; x++) {
            low = fmin(low, row[x]);
            high = fmax(high, row[x]);
            if (x > 0 && !isnan(row[x] - row[x - 1])) {
                steps += fabsf(row[x] - row[x - 1]);
                step_count++;
            }
        }
    }
    *found = (transect_stats){steps / (double)max_i64(step_count, 1), low, high};
    return SCARP_OK;
}

/// The nearest of 1, 2 and 5 times a power of ten, so that the note gives the value exactly.
static double round_figure(double value) {
    double power = pow(10, floor(log10(value)));
    double digit = value / power;
    return power * (digit < 1.4 ? 1 : digit < 3.2 ? 2 : digit < 7 ? 5 : 10);
}

scarp_status guess_scale_and_spacing(raster *grid, scarp_vec2 *spacing_m, scarp_error *error) {
    bool spaced = spacing_m->x > 0;
    bool bare_floats = grid->unit == UNIT_UNSTATED && !grid->georef.known && grid->scale == 1 &&
                       raster_quantization(grid).step_m == 0;
    if (spaced && grid->unit != UNIT_ARBITRARY && !bare_floats) {
        return SCARP_OK;
    }
    transect_stats found = {0};
    scarp_status status = sample_transects(grid, &found, error);
    if (status != SCARP_OK) {
        return status;
    }
    // Terrain editors write floats from 0 to 1, and filters overshoot a little.
    if (bare_floats && found.low > -0.05 && found.high < 1.05 && found.high > found.low) {
        grid->unit = UNIT_ARBITRARY;
    }
    if (!spaced) {
        bool spiky = grid->unit != UNIT_ARBITRARY && found.mean_step > STEEPEST_LIKELY_SLOPE;
        spacing_m->x = spiky ? fmin(round_figure(found.mean_step / HILLY_SLOPE), 1e6) : 1;
        spacing_m->z = spacing_m->x;
        report_note(&grid->reporter, "%s: no spacing, so taking %g m; `spacing_m` overrides this",
                    grid->path, spacing_m->x);
    }
    if (grid->unit == UNIT_ARBITRARY) {
        double width_m = (double)max_i64(grid->cols, grid->rows) * spacing_m->x;
        double scale = fmin(HILLY_SLOPE * spacing_m->x / found.mean_step,
                            RELIEF_PER_WIDTH * width_m / fmax(found.high - found.low, 0));
        // Where plain metres give gentle or hilly ground, that is most likely what they are.
        bool metres = !isfinite(scale) || (spaced && scale > 0.5 && scale < 10);
        grid->scale = metres ? 1 : round_figure(scale);
        report_note(&grid->reporter,
                    "%s: no height scale, so taking %g m a unit; `height_scale` overrides this",
                    grid->path, grid->scale);
    }
    return SCARP_OK;
}
