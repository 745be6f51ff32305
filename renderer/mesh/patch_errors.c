// As in the CPU mesh, an error is a mean of fourth powers, which follows a high percentile of how
// far the triangles are from the ground. A true bound on that distance keeps it from hiding a
// spire. Errors are nested (Lindstrom and Pascucci 2002), so that no split waits for a neighbour.
#include "mesh/patch_errors.h"

#include "mesh/screen_error.h"

#include <stdlib.h>

/// The error is at least this share of the bound, which limits how wrong any one pixel can be.
#define LEAST_ERROR_PER_BOUND 0.09F

enum { EDGE, SQUARE, ROW_FLOATS = MAX_PATCH_CELLS + 1, MARGIN_BLOCKS = 4 };

/// How far the finest texels are from the triangles of an unsplit edge and square diamond.
struct patch_block {
    float mean_m4[2], bound_m[2];
    float min_m, max_m;
    bool has_void;
};

static const patch_block NO_BLOCK = {.min_m = INFINITY, .max_m = -INFINITY};

bool patch_errors_allocate(patch_errors *errors, level *lv, int cells) {
    patch_errors_free(errors);
    int64_t size = lv->bounds.size_texels;
    if (size == 0) {
        return true;
    }
    errors->cells = cells;
    errors->heights_m = calloc((size_t)(size * size), sizeof(float));
    lv->heights.texels = errors->heights_m;
    lv->heights.stride = 1;
    lv->heights.pitch = size;
    bool made = errors->heights_m != NULL;
    // The last mip is about four blocks wide.
    for (int64_t block = cells; made && (block == cells || 3 * block <= size); block *= 2) {
        int side_bits = 32 - __builtin_clz((unsigned)(ceil_div(size, block) + MARGIN_BLOCKS - 1));
        size_t count = (size_t)1 << 2 * side_bits;
        patch_mip *mip = &errors->mips[errors->mip_count++];
        *mip = (patch_mip){calloc(count, sizeof *mip->blocks), calloc(count, sizeof *mip->diamonds),
                           side_bits};
        made = mip->blocks && mip->diamonds;
    }
    return made;
}

void patch_errors_free(patch_errors *errors) {
    for (int i = 0; i < errors->mip_count; i++) {
        free(errors->mips[i].blocks);
        free(errors->mips[i].diamonds);
    }
    free(errors->heights_m);
    *errors = (patch_errors){0};
}

/// The work on one mip.
typedef struct mip_job {
    const level *lv;
    scarp_box held;       ///< The texels in the window and the extent.
    const patch_mip *own; ///< The mip before it is the finer one.
    int number, cells;
    scarp_box blocks, finer; ///< The blocks of this mip and the finer that have any held texel.
} mip_job;

/// The blocks that have any of `texels`, on their far edges too.
static scarp_box blocks_touching(scarp_box texels, int64_t block_texels) {
    return (scarp_box){
        {floor_div(texels.min.x - 1, block_texels), floor_div(texels.min.z - 1, block_texels)},
        {ceil_div(texels.max.x, block_texels), ceil_div(texels.max.z, block_texels)}};
}

static patch_block *block_at(const patch_mip *mip, int64_t x, int64_t z) {
    return &mip->blocks[patch_mip_place(mip, x, z)];
}

static const patch_block *block_or_none(const patch_mip *mip, scarp_box held, int64_t x,
                                        int64_t z) {
    return box_holds(held, x, z) ? block_at(mip, x, z) : &NO_BLOCK;
}

static void enclose(patch_block *all, const patch_block *part) {
    all->min_m = smaller(all->min_m, part->min_m);
    all->max_m = larger(all->max_m, part->max_m);
    all->has_void |= part->has_void;
}

/// Beyond the held texels, the ground repeats their edge, as it does for the vertex shader.
static patch_block read_block(const mip_job *job, scarp_texel at, float heights_m[][ROW_FLOATS]) {
    const toroidal_grid *grid = &job->lv->heights;
    int64_t step = INT64_C(1) << job->number;
    int64_t columns[ROW_FLOATS];
    for (int i = 0; i <= job->cells; i++) {
        int64_t x = (at.x * job->cells + i) * step;
        columns[i] = floor_mod(clamp_i64(x, job->held.min.x, job->held.max.x - 1), grid->size);
    }
    patch_block block = NO_BLOCK;
    for (int j = 0; j <= job->cells; j++) {
        int64_t z = (at.z * job->cells + j) * step;
        const float *row =
            toroidal_grid_at(grid, 0, clamp_i64(z, job->held.min.z, job->held.max.z - 1));
        for (int i = 0; i <= job->cells; i++) {
            float height_m = heights_m[j][i] = row[columns[i]];
            block.min_m = smaller(height_m, block.min_m);
            block.max_m = larger(height_m, block.max_m);
            block.has_void |= isnan(height_m);
        }
    }
    return block;
}

/// Adds how far a vertex is from the middle of the hypotenuse that it splits.
static inline void add_vertex(patch_block *block, int kind, float from_m, float own_m, float to_m) {
    float off_m = larger(fabsf(own_m - 0.5F * (from_m + to_m)), 0); // 0 near no data
    block->mean_m4[kind] += off_m * off_m * (off_m * off_m);
    block->bound_m[kind] = larger(block->bound_m[kind], off_m);
}

static patch_block measure_block(const mip_job *job, scarp_texel at) {
    float h[ROW_FLOATS][ROW_FLOATS];
    patch_block block = read_block(job, at, h);
    int cells = job->cells;
    for (int j = 0; j <= cells; j += 2) {
        for (int i = 1; i < cells; i += 2) {
            add_vertex(&block, EDGE, h[j][i - 1], h[j][i], h[j][i + 1]);
            add_vertex(&block, EDGE, h[i - 1][j], h[i][j], h[i + 1][j]);
        }
    }
    for (int j = 1; j < cells; j += 2) {
        for (int i = 1; i < cells; i += 2) {
            int lean = ((at.x * cells + i) ^ (at.z * cells + j)) & 2 ? -1 : 1;
            add_vertex(&block, SQUARE, h[j - 1][i - lean], h[j][i], h[j + 1][i + lean]);
        }
    }
    block.mean_m4[EDGE] /= 0.5F * (float)(cells * (cells + 2));
    block.mean_m4[SQUARE] /= 0.25F * (float)(cells * cells);

    float finer_bound_m = 0;
    for (int i = 0; i < 4 && job->number > 0; i++) {
        const patch_block *finer =
            block_or_none(job->own - 1, job->finer, 2 * at.x + i % 2, 2 * at.z + i / 2);
        enclose(&block, finer);
        block.mean_m4[EDGE] += 0.25F * finer->mean_m4[SQUARE];
        finer_bound_m = larger(finer_bound_m, finer->bound_m[SQUARE]);
    }
    block.bound_m[EDGE] += finer_bound_m;
    block.bound_m[SQUARE] += block.bound_m[EDGE];
    block.mean_m4[SQUARE] += block.mean_m4[EDGE];
    return block;
}

/// The diamonds that are a corner of any of `blocks`.
static scarp_box corners_of(scarp_box blocks) {
    return (scarp_box){blocks.min, {blocks.max.x + 1, blocks.max.z + 1}};
}

static float greatest_child_m(const mip_job *job, int kind, int64_t x, int64_t z) {
    float greatest_m = 0;
    for (int i = 0; i < 4 && (kind == SQUARE || job->number > 0); i++) {
        int64_t east = i % 2 * 2 - 1;
        int64_t south = i / 2 * 2 - 1;
        scarp_texel child = kind == SQUARE
                                ? (scarp_texel){x + (east + south) / 2, z + (east - south) / 2}
                                : (scarp_texel){2 * x + east, 2 * z + south};
        if (box_holds(corners_of(kind == SQUARE ? job->blocks : job->finer), child.x, child.z)) {
            const patch_mip *mip = kind == SQUARE ? job->own : job->own - 1;
            greatest_m = larger(greatest_m, patch_diamond_at(mip, child.x, child.z)->error_m);
        }
    }
    return greatest_m;
}

static patch_diamond measure_diamond(const mip_job *job, int kind, int64_t x, int64_t z) {
    patch_block all = NO_BLOCK;
    float with_data = 0;
    for (int i = 0; i < 4; i++) {
        const patch_block *block = block_or_none(job->own, job->blocks, x - i % 2, z - i / 2);
        enclose(&all, block);
        with_data += (float)(block->min_m <= block->max_m);
        all.mean_m4[kind] += block->mean_m4[kind];
        all.bound_m[kind] = larger(all.bound_m[kind], block->bound_m[kind]);
    }
    float error_m = max_of_3(sqrtf(sqrtf(all.mean_m4[kind] / larger(with_data, 1))),
                             LEAST_ERROR_PER_BOUND * all.bound_m[kind],
                             PATCH_NESTING * greatest_child_m(job, kind, x, z));
    if (all.has_void && with_data > 0) {
        // A border is refined as if it were a step of this height, down to a few pixels.
        double step_m = ldexp(job->lv->bounds.metres_per_texel, job->number);
        error_m = larger(error_m, (kind == SQUARE ? 0.5F : 0.35F) * (float)step_m);
    }
    return (patch_diamond){error_m, all.min_m, all.max_m};
}

void patch_errors_update(patch_errors *errors, const level *lv, scarp_box held, scarp_box written) {
    mip_job job = {.lv = lv, .held = held, .cells = errors->cells};
    for (job.number = 0; job.number < errors->mip_count; job.number++) {
        int64_t block_texels = (int64_t)errors->cells << job.number;
        job.own = &errors->mips[job.number];
        job.finer = job.blocks;
        job.blocks = blocks_touching(job.held, block_texels);
        scarp_box changed = blocks_touching(written, block_texels);
        for (int64_t z = changed.min.z; z < changed.max.z; z++) {
            for (int64_t x = changed.min.x; x < changed.max.x; x++) {
                *block_at(job.own, x, z) = measure_block(&job, (scarp_texel){x, z});
            }
        }
        // Through its children, a diamond depends on blocks up to two further out.
        changed = box_intersect(box_grow(corners_of(changed), 2), corners_of(job.blocks));
        for (int kind = EDGE; kind <= SQUARE; kind++) {
            for (int64_t z = changed.min.z; z < changed.max.z; z++) {
                for (int64_t x = changed.min.x; x < changed.max.x; x++) {
                    if ((x & 1) + (z & 1) == 1 + kind) {
                        *patch_diamond_at(job.own, x, z) = measure_diamond(&job, kind, x, z);
                    }
                }
            }
        }
    }
}
