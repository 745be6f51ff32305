// Finds the no-data that data encloses, and fills it smoothly.
#pragma once

#include <math.h>
#include <scarp/dataset.h>

typedef enum sample_kind {
    SAMPLE_DATA,
    SAMPLE_FILLED, ///< In an enclosed void.
    SAMPLE_ABSENT, ///< In no-data that reaches the terrain's edge, by steps along rows and columns.
} sample_kind;

/// Heights and their kinds, with no padding between rows.
typedef struct void_grid {
    float *heights_m;
    uint8_t *kinds;
    int64_t cols, rows;
} void_grid;

/// Makes every NaN `SAMPLE_FILLED`, and all else `SAMPLE_DATA`.
void voids_mark(const void_grid *grid);

/// Gives `kind` to the void that the `SAMPLE_FILLED` sample `start` is in. False for lack of
/// memory.
bool voids_flood(const void_grid *grid, int64_t start, uint8_t kind);

/// The number of samples around the grid's border, and the index of each, clockwise from the
/// north-west: the north, east, south and west sides, each with both of its corners.
int64_t voids_border_length(const void_grid *grid);
int64_t voids_border_sample(const void_grid *grid, int64_t step);

/// Gives a height to each `SAMPLE_FILLED` sample that is NaN. False for lack of memory.
bool voids_fill(const void_grid *grid);

/// Gives each void the heights of another grid of the same size, if that has them all over the
/// void. False for lack of memory.
bool voids_fill_from(const void_grid *grid, const float *others_m);

/// Marks and fills the enclosed voids of a grid that is a whole terrain.
bool voids_fill_enclosed(const void_grid *grid);
