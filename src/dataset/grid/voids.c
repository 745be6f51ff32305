#include "dataset/grid/voids.h"

#include "base/box.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/// Enough to settle what is left after the coarser level has given the broad shape.
enum { SMOOTHING_SWEEPS = 16 };

/// Successive over-relaxation converges several times faster than Gauss-Seidel.
static const float OVER_RELAXATION = 1.5F;

void voids_mark(const void_grid *grid) {
    const float *heights_m = grid->heights_m;
    uint8_t *kinds = grid->kinds;
    int64_t count = grid->cols * grid->rows;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        kinds[i] = (uint8_t)(isnan(heights_m[i]) ? SAMPLE_FILLED : SAMPLE_DATA);
    }
}

typedef struct index_list {
    uint32_t *indices;
    size_t count, capacity;
} index_list;

static bool push(index_list *list, int64_t index) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 256;
        uint32_t *indices = realloc(list->indices, capacity * sizeof *indices);
        if (!indices) {
            return false;
        }
        list->indices = indices;
        list->capacity = capacity;
    }
    list->indices[list->count++] = (uint32_t)index;
    return true;
}

/// Pushes the start of each run of void among the samples from `first` up to `end`.
static bool push_runs(index_list *seeds, const uint8_t *kinds, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) {
        bool starts = kinds[i] == SAMPLE_FILLED && (i == first || kinds[i - 1] != SAMPLE_FILLED);
        if (starts && !push(seeds, i)) {
            return false;
        }
    }
    return true;
}

bool voids_flood(const void_grid *grid, int64_t start, uint8_t kind) {
    uint8_t *kinds = grid->kinds;
    int64_t cols = grid->cols;
    index_list seeds = {0};
    bool going = push(&seeds, start);
    while (going && seeds.count > 0) {
        int64_t first = seeds.indices[--seeds.count];
        if (kinds[first] != SAMPLE_FILLED) {
            continue;
        }
        int64_t row = first / cols;
        int64_t end = first;
        while (first > row * cols && kinds[first - 1] == SAMPLE_FILLED) {
            first--;
        }
        while (end < (row + 1) * cols && kinds[end] == SAMPLE_FILLED) {
            end++;
        }
        memset(kinds + first, kind, (size_t)(end - first));
        going = (row == 0 || push_runs(&seeds, kinds, first - cols, end - cols)) &&
                (row == grid->rows - 1 || push_runs(&seeds, kinds, first + cols, end + cols));
    }
    free(seeds.indices);
    return going;
}

int64_t voids_border_length(const void_grid *grid) {
    return 2 * (grid->cols + grid->rows);
}

int64_t voids_border_sample(const void_grid *grid, int64_t step) {
    int64_t half = grid->cols + grid->rows;
    int64_t along = step % half;
    int64_t index = along < grid->cols ? along : (along - grid->cols + 1) * grid->cols - 1;
    return step < half ? index : grid->cols * grid->rows - 1 - index;
}

/// Halves a grid. A sample is known if any of its four is, and wanted if any is and none is known.
static void downsample(const void_grid *fine, const void_grid *coarse) {
    for (int64_t z = 0; z < coarse->rows; z++) {
        for (int64_t x = 0; x < coarse->cols; x++) {
            float sum_m = 0;
            int known = 0;
            bool wanted = false;
            for (int64_t corner = 0; corner < 4; corner++) {
                int64_t i = min_i64(2 * z + corner / 2, fine->rows - 1) * fine->cols +
                            min_i64(2 * x + corner % 2, fine->cols - 1);
                bool has_height = !isnan(fine->heights_m[i]);
                sum_m += has_height ? fine->heights_m[i] : 0;
                known += has_height;
                wanted |= fine->kinds[i] == SAMPLE_FILLED;
            }
            coarse->heights_m[z * coarse->cols + x] = known ? sum_m / (float)known : NAN;
            coarse->kinds[z * coarse->cols + x] = wanted && !known ? SAMPLE_FILLED : SAMPLE_DATA;
        }
    }
}

/// The multigrid step: fills the half-size grid, and starts each hole at its height.
static bool seed_from_coarser(const void_grid *grid, const index_list *holes) {
    void_grid coarse = {.cols = (grid->cols + 1) / 2, .rows = (grid->rows + 1) / 2};
    coarse.heights_m = malloc((size_t)(coarse.cols * coarse.rows) * sizeof(float));
    coarse.kinds = malloc((size_t)(coarse.cols * coarse.rows));
    bool filled = coarse.heights_m && coarse.kinds;
    if (filled) {
        downsample(grid, &coarse);
        filled = voids_fill(&coarse);
    }
    for (size_t i = 0; filled && i < holes->count; i++) {
        int64_t at = holes->indices[i];
        grid->heights_m[at] =
            coarse.heights_m[at / grid->cols / 2 * coarse.cols + at % grid->cols / 2];
    }
    free(coarse.heights_m);
    free(coarse.kinds);
    return filled;
}

/// One relaxation sweep of Laplace's equation, whose solution is a membrane across the void.
static void smooth(const void_grid *grid, const index_list *holes, bool backward) {
    uint32_t cols = (uint32_t)grid->cols;
    uint32_t count = (uint32_t)(grid->cols * grid->rows);
    float *heights_m = grid->heights_m;
    for (size_t i = 0; i < holes->count; i++) {
        uint32_t at = holes->indices[backward ? holes->count - 1 - i : i];
        uint32_t x = at % cols;
        uint32_t neighbours[4] = {x > 0 ? at - 1 : at, x + 1 < cols ? at + 1 : at,
                                  at >= cols ? at - cols : at, at + cols < count ? at + cols : at};
        float sum_m = 0;
        for (int n = 0; n < 4; n++) {
            sum_m += heights_m[isnan(heights_m[neighbours[n]]) ? at : neighbours[n]];
        }
        heights_m[at] += OVER_RELAXATION * (sum_m / 4 - heights_m[at]);
    }
}

bool voids_fill(const void_grid *grid) {
    int64_t count = grid->cols * grid->rows;
    index_list holes = {0};
    bool filled = true;
    for (int64_t i = 0; filled && count > 1 && i < count; i++) {
        filled = grid->kinds[i] != SAMPLE_FILLED || !isnan(grid->heights_m[i]) || push(&holes, i);
    }
    filled = filled && (holes.count == 0 || seed_from_coarser(grid, &holes));
    for (int sweep = 0; filled && sweep < SMOOTHING_SWEEPS; sweep++) {
        smooth(grid, &holes, sweep % 2);
    }
    free(holes.indices);
    return filled;
}

bool voids_fill_from(const void_grid *grid, const float *others_m) {
    int64_t count = grid->cols * grid->rows;
    voids_mark(grid);
    for (int64_t i = 0; i < count; i++) {
        if (grid->kinds[i] == SAMPLE_FILLED && isnan(others_m[i]) &&
            !voids_flood(grid, i, SAMPLE_ABSENT)) {
            return false;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        grid->heights_m[i] = grid->kinds[i] == SAMPLE_FILLED ? others_m[i] : grid->heights_m[i];
    }
    return true;
}

bool voids_fill_enclosed(const void_grid *grid) {
    voids_mark(grid);
    for (int64_t step = 0; step < voids_border_length(grid); step++) {
        int64_t at = voids_border_sample(grid, step);
        if (grid->kinds[at] == SAMPLE_FILLED && !voids_flood(grid, at, SAMPLE_ABSENT)) {
            return false;
        }
    }
    return voids_fill(grid);
}
