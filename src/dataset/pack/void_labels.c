#include "dataset/pack/void_labels.h"

#include "base/box.h"
#include "base/reporter.h"
#include "dataset/raster/jobs.h"

#include <stdlib.h>
#include <string.h>

/// A kind for an enclosed void that has been flooded, until all have been.
enum { SAMPLE_HELD = SAMPLE_ABSENT + 1, BORDER_LIMIT = 4 * BLOCK_SIDE };

/// The label of no-data that reaches the edge.
static const uint32_t OUTSIDE = 0;

/// A mean of the heights around a corner's void, weighted by nearness.
typedef struct boundary_mean {
    double sum_m, weight;
} boundary_mean;

struct void_labels {
    raster *heights;
    scarp_texel blocks;
    /// Each void on a block's border has a label, in the order of the border's steps.
    uint32_t *first_label;
    uint32_t *parents; ///< For each label, its parent in a union-find forest, or itself.
    size_t label_count, label_capacity;
    uint32_t *row_above;                ///< By column: the labels on the last row labelled there.
    uint32_t column_before[BLOCK_SIDE]; ///< By row: those on the last block's east side.
    boundary_mean *boundaries;
    void_grid corners; ///< A height for each corner of a block that lies in a void.
};

typedef struct label_scratch {
    terrain_block block;
    uint32_t labels[BORDER_LIMIT]; ///< From 1 within the block; 0 for data.
    uint32_t label_count;
    boundary_mean boundaries[4];
} label_scratch;

scarp_texel block_count(const raster *heights) {
    return (scarp_texel){max_i64(ceil_div(heights->cols - 1, BLOCK_CELLS), 1),
                         max_i64(ceil_div(heights->rows - 1, BLOCK_CELLS), 1)};
}

static scarp_box whole_box(const raster *heights) {
    return (scarp_box){.max = {heights->cols, heights->rows}};
}

scarp_status block_read(terrain_block *block, raster *heights, scarp_texel at, bool *has_voids,
                        scarp_error *error) {
    scarp_texel min = {at.x * BLOCK_CELLS, at.z * BLOCK_CELLS};
    scarp_box box = box_intersect((scarp_box){min, {min.x + BLOCK_SIDE, min.z + BLOCK_SIDE}},
                                  whole_box(heights));
    block->at = at;
    block->box = box;
    block->grid = (void_grid){block->heights_m, block->kinds, box_width(box), box_height(box)};
    scarp_status status =
        raster_read_heights(heights, box, block->heights_m, box_width(box), error);
    voids_mark(&block->grid);
    *has_voids = memchr(block->kinds, SAMPLE_FILLED, (size_t)box_area(box)) != NULL;
    return status;
}

static scarp_texel border_texel(const terrain_block *block, int64_t step) {
    int64_t index = voids_border_sample(&block->grid, step);
    return (scarp_texel){block->box.min.x + index % block->grid.cols,
                         block->box.min.z + index / block->grid.cols};
}

static bool is_on_edge(const raster *heights, scarp_texel at) {
    return !box_holds(box_grow(whole_box(heights), -1), at.x, at.z);
}

static bool label_border(label_scratch *own) {
    const void_grid *grid = &own->block.grid;
    int64_t length = voids_border_length(grid);
    for (int64_t step = 0; step < length; step++) {
        int64_t start = voids_border_sample(grid, step);
        if (grid->kinds[start] != SAMPLE_FILLED) {
            continue;
        }
        if (!voids_flood(grid, start, SAMPLE_HELD)) {
            return false;
        }
        own->label_count++;
        for (int64_t later = step; later < length; later++) {
            if (!own->labels[later] &&
                grid->kinds[voids_border_sample(grid, later)] == SAMPLE_HELD) {
                own->labels[later] = own->label_count;
            }
        }
    }
    return true;
}

static void weigh_boundaries(label_scratch *own) {
    const void_grid *grid = &own->block.grid;
    for (int64_t z = 0; z < grid->rows; z++) {
        const uint8_t *kinds = grid->kinds + z * grid->cols;
        for (int64_t x = 0; x < grid->cols; x++) {
            bool on_boundary =
                !kinds[x] && ((x > 0 && kinds[x - 1]) || (z > 0 && kinds[x - grid->cols]) ||
                              (x + 1 < grid->cols && kinds[x + 1]) ||
                              (z + 1 < grid->rows && kinds[x + grid->cols]));
            for (int corner = 0; on_boundary && corner < 4; corner++) {
                double east = (double)(corner % 2 ? grid->cols - 1 - x : x);
                double south = (double)(corner / 2 ? grid->rows - 1 - z : z);
                double squared = 1 + east * east + south * south;
                own->boundaries[corner].weight += 1 / (squared * squared);
                own->boundaries[corner].sum_m +=
                    grid->heights_m[z * grid->cols + x] / (squared * squared);
            }
        }
    }
}

static scarp_status label_block(void *user, int64_t job, void *scratch, scarp_error *error) {
    const void_labels *voids = user;
    label_scratch *own = scratch;
    memset(own->labels, 0, sizeof own->labels);
    memset(own->boundaries, 0, sizeof own->boundaries);
    own->label_count = 0;
    bool has_voids = false;
    scarp_texel at = {job % voids->blocks.x, job / voids->blocks.x};
    scarp_status status = block_read(&own->block, voids->heights, at, &has_voids, error);
    if (status != SCARP_OK || !has_voids) {
        return status;
    }
    weigh_boundaries(own);
    return label_border(own) ? SCARP_OK : fail_memory(error, voids->heights->path);
}

static uint32_t find_root(uint32_t *parents, uint32_t label) {
    while (parents[label] != label) {
        label = parents[label] = parents[parents[label]];
    }
    return label;
}

static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static bool add_labels(void_labels *voids, size_t count) {
    if (voids->label_count + count > voids->label_capacity) {
        size_t capacity = 2 * (voids->label_count + count);
        uint32_t *parents =
            capacity < UINT32_MAX ? realloc(voids->parents, capacity * sizeof *parents) : NULL;
        if (!parents) {
            return false;
        }
        voids->parents = parents;
        voids->label_capacity = capacity;
    }
    for (; count > 0; count--, voids->label_count++) {
        voids->parents[voids->label_count] = (uint32_t)voids->label_count;
    }
    return true;
}

static scarp_status join_block(void *user, int64_t job, void *scratch, scarp_error *error) {
    void_labels *voids = user;
    const label_scratch *own = scratch;
    const terrain_block *block = &own->block;
    uint32_t first = voids->first_label[job] = (uint32_t)voids->label_count;
    if (!add_labels(voids, own->label_count)) {
        return fail_memory(error, voids->heights->path);
    }
    for (int64_t step = 0; step < voids_border_length(&block->grid); step++) {
        scarp_texel at = border_texel(block, step);
        uint32_t label = first + own->labels[step] - 1;
        if (!own->labels[step]) {
            continue;
        }
        // The west side is the block before's, which has replaced the corner in `row_above`.
        if (is_on_edge(voids->heights, at)) {
            join(voids->parents, label, OUTSIDE);
        } else if (at.x == block->box.min.x) {
            join(voids->parents, label, voids->column_before[at.z - block->box.min.z]);
        } else if (at.z == block->box.min.z) {
            join(voids->parents, label, voids->row_above[at.x]);
        }
    }
    for (int64_t step = 0; step < voids_border_length(&block->grid); step++) {
        scarp_texel at = border_texel(block, step);
        uint32_t label = own->labels[step] ? first + own->labels[step] - 1 : OUTSIDE;
        if (at.x == block->box.max.x - 1) {
            voids->column_before[at.z - block->box.min.z] = label;
        }
        if (at.z == block->box.max.z - 1) {
            voids->row_above[at.x] = label;
        }
    }
    for (int corner = 0; corner < 4; corner++) {
        boundary_mean *mean = &voids->boundaries[(block->at.z + corner / 2) * voids->corners.cols +
                                                 block->at.x + corner % 2];
        mean->sum_m += own->boundaries[corner].sum_m;
        mean->weight += own->boundaries[corner].weight;
    }
    return SCARP_OK;
}

static bool finish_labels(void_labels *voids) {
    for (uint32_t label = 0; label < voids->label_count; label++) {
        voids->parents[label] = find_root(voids->parents, label);
    }
    for (int64_t i = 0; i < voids->corners.cols * voids->corners.rows; i++) {
        boundary_mean mean = voids->boundaries[i];
        voids->corners.heights_m[i] = mean.weight > 0 ? (float)(mean.sum_m / mean.weight) : NAN;
    }
    voids_mark(&voids->corners);
    return voids_fill(&voids->corners);
}

scarp_status void_labels_create(void_labels **voids, raster *heights,
                                const scarp_reporter *reporter, scarp_error *error) {
    void_labels *made = *voids = malloc(sizeof *made);
    if (!made) {
        return fail_memory(error, heights->path);
    }
    scarp_texel blocks = block_count(heights);
    size_t corners = (size_t)((blocks.x + 1) * (blocks.z + 1));
    *made = (void_labels){
        .heights = heights,
        .blocks = blocks,
        .first_label = calloc(corners, sizeof(uint32_t)),
        .row_above = calloc((size_t)heights->cols, sizeof(uint32_t)),
        .boundaries = calloc(corners, sizeof(boundary_mean)),
        .corners = {malloc(corners * sizeof(float)), malloc(corners), blocks.x + 1, blocks.z + 1}};
    if (!made->first_label || !made->row_above || !made->boundaries || !made->corners.heights_m ||
        !made->corners.kinds || !add_labels(made, 1)) {
        return fail_memory(error, heights->path);
    }
    scarp_status status = jobs_run(&(jobs_desc){.count = blocks.x * blocks.z,
                                                .user = made,
                                                .scratch_bytes = sizeof(label_scratch),
                                                .work = label_block,
                                                .commit = join_block,
                                                .reporter = reporter,
                                                .task = "finding voids"},
                                   error);
    return status != SCARP_OK || finish_labels(made) ? status : fail_memory(error, heights->path);
}

void void_labels_destroy(void_labels *voids) {
    if (voids) {
        free(voids->first_label);
        free(voids->parents);
        free(voids->row_above);
        free(voids->boundaries);
        free(voids->corners.heights_m);
        free(voids->corners.kinds);
        free(voids);
    }
}

/// Marks the voids that reach the edge, meeting them in the order that labelling did.
static bool mark_absent(terrain_block *block, const void_labels *voids) {
    const void_grid *grid = &block->grid;
    size_t label = voids->first_label[block->at.z * voids->blocks.x + block->at.x];
    for (int64_t step = 0; step < voids_border_length(grid); step++) {
        int64_t start = voids_border_sample(grid, step);
        if (grid->kinds[start] == SAMPLE_FILLED) {
            bool enclosed = label < voids->label_count && voids->parents[label++] != OUTSIDE;
            if (!voids_flood(grid, start, enclosed ? SAMPLE_HELD : SAMPLE_ABSENT)) {
                return false;
            }
        }
    }
    for (int64_t i = 0; i < grid->cols * grid->rows; i++) {
        grid->kinds[i] = grid->kinds[i] == SAMPLE_HELD ? SAMPLE_FILLED : grid->kinds[i];
    }
    return true;
}

static int64_t index_in(scarp_box box, scarp_texel at) {
    return (at.z - box.min.z) * box_width(box) + at.x - box.min.x;
}

static scarp_texel texel_in(scarp_box box, int64_t index) {
    return (scarp_texel){box.min.x + index % box_width(box), box.min.z + index / box_width(box)};
}

/// Fills one side of the block from a band along it, which the neighbour sees in just the same way.
static scarp_status fill_side(terrain_block *block, const void_labels *voids, scarp_box side,
                              scarp_error *error) {
    bool wanted = false;
    for (int64_t i = 0; i < box_area(side); i++) {
        wanted |= block->kinds[index_in(block->box, texel_in(side, i))] == SAMPLE_FILLED;
    }
    if (!wanted) {
        return SCARP_OK;
    }
    scarp_box box = box_intersect(box_grow(side, BAND_REACH), whole_box(voids->heights));
    void_grid band = {block->band_m, block->band_kinds, box_width(box), box_height(box)};
    scarp_status status =
        raster_read_heights(voids->heights, box, band.heights_m, band.cols, error);
    if (status != SCARP_OK) {
        return status;
    }
    for (int end = 0; end < 2; end++) {
        scarp_texel at = texel_in(side, end * (box_area(side) - 1));
        float *height_m = &band.heights_m[index_in(box, at)];
        int64_t corner =
            ceil_div(at.z, BLOCK_CELLS) * voids->corners.cols + ceil_div(at.x, BLOCK_CELLS);
        *height_m = isnan(*height_m) ? voids->corners.heights_m[corner] : *height_m;
    }
    voids_mark(&band);
    if (!voids_fill(&band)) {
        return fail_memory(error, voids->heights->path);
    }
    for (int64_t i = 0; i < box_area(side); i++) {
        int64_t own = index_in(block->box, texel_in(side, i));
        if (block->kinds[own] == SAMPLE_FILLED) {
            block->heights_m[own] = band.heights_m[index_in(box, texel_in(side, i))];
        }
    }
    return SCARP_OK;
}

scarp_status block_fill_voids(terrain_block *block, raster *heights, const void_labels *voids,
                              bool *needs_labels, scarp_error *error) {
    const void_grid *grid = &block->grid;
    if (!voids) {
        for (int64_t step = 0; step < voids_border_length(grid); step++) {
            *needs_labels |= grid->kinds[voids_border_sample(grid, step)] == SAMPLE_FILLED &&
                             !is_on_edge(heights, border_texel(block, step));
        }
        return *needs_labels || voids_fill_enclosed(grid) ? SCARP_OK
                                                          : fail_memory(error, heights->path);
    }
    scarp_status status = mark_absent(block, voids) ? SCARP_OK : fail_memory(error, heights->path);
    scarp_texel min = block->box.min;
    scarp_texel max = block->box.max;
    const scarp_box sides[4] = {{min, {max.x, min.z + 1}},
                                {{min.x, max.z - 1}, max},
                                {min, {min.x + 1, max.z}},
                                {{max.x - 1, min.z}, max}};
    for (int i = 0; status == SCARP_OK && i < 4; i++) {
        status = fill_side(block, voids, sides[i], error);
    }
    return status != SCARP_OK || voids_fill(grid) ? status : fail_memory(error, heights->path);
}
