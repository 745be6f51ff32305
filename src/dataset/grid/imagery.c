#include "dataset/grid/imagery.h"

#include "base/box.h"
#include "dataset/raster/jobs.h"

#include <string.h>

enum {
    CHUNK_SIDE = 256,
    FINE_SIDE = 2 * CHUNK_SIDE + 1,
    LINEAR_STEPS = 8192, ///< Fine enough that every sRGB value comes back as itself.
};

typedef struct downsampler {
    const spool *fine, *coarse;
    float light[UINT8_MAX + 1];
    uint8_t encoded[LINEAR_STEPS + 1];
} downsampler;

typedef struct chunk {
    uint8_t fine[FINE_SIDE * FINE_SIDE][4];
    uint8_t coarse[CHUNK_SIDE * CHUNK_SIDE][4];
} chunk;

static void make_tables(downsampler *tables) {
    for (int i = 0; i <= UINT8_MAX; i++) {
        double value = i / 255.0;
        tables->light[i] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    int value = 0;
    for (int i = 0; i <= LINEAR_STEPS; i++) {
        while (value < UINT8_MAX &&
               (tables->light[value] + tables->light[value + 1]) / 2 * LINEAR_STEPS < (float)i) {
            value++;
        }
        tables->encoded[i] = (uint8_t)value;
    }
}

/// A coarse texel lies on a fine one, so the filter is a tent centred there, and the picture does
/// not shift between levels. Colours count by their alpha, so that no-data does not darken them.
static void filter_texel(const downsampler *tables, const chunk *texels, scarp_box held,
                         scarp_texel centre, uint8_t out[4]) {
    float sum[4] = {0};
    for (int dz = -1; dz <= 1; dz++) {
        int64_t z = clamp_i64(centre.z + dz, held.min.z, held.max.z - 1) - held.min.z;
        for (int dx = -1; dx <= 1; dx++) {
            int64_t x = clamp_i64(centre.x + dx, held.min.x, held.max.x - 1) - held.min.x;
            const uint8_t *rgba = texels->fine[z * FINE_SIDE + x];
            float weight = (float)((dx ? 1 : 2) * (dz ? 1 : 2) * rgba[3]);
            sum[0] += weight * tables->light[rgba[0]];
            sum[1] += weight * tables->light[rgba[1]];
            sum[2] += weight * tables->light[rgba[2]];
            sum[3] += weight;
        }
    }
    float to_steps = sum[3] > 0 ? LINEAR_STEPS / sum[3] : 0;
    for (int c = 0; c < 3; c++) {
        out[c] = tables->encoded[lrintf(sum[c] * to_steps)];
    }
    out[3] = (uint8_t)lrintf(sum[3] / 16);
}

static scarp_status downsample_chunk(void *user, int64_t job, void *scratch, scarp_error *error) {
    const downsampler *step = user;
    chunk *texels = scratch;
    scarp_box box = raster_chunk(step->coarse->cols, step->coarse->rows,
                                 (scarp_texel){CHUNK_SIDE, CHUNK_SIDE}, job);
    scarp_box held = box_intersect(
        (scarp_box){{2 * box.min.x - 1, 2 * box.min.z - 1}, {2 * box.max.x, 2 * box.max.z}},
        (scarp_box){.max = {step->fine->cols, step->fine->rows}});
    scarp_status status = spool_read(step->fine, held, texels->fine, FINE_SIDE, error);
    int i = 0;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            filter_texel(step, texels, held, (scarp_texel){2 * x, 2 * z}, texels->coarse[i++]);
        }
    }
    return status == SCARP_OK ? spool_write(step->coarse, box, texels->coarse, error) : status;
}

scarp_status imagery_pyramid_build(imagery_pyramid *pyramid, const raster *from,
                                   int64_t memory_limit, scarp_error *error) {
    *pyramid =
        (imagery_pyramid){.level_count = pyramid_shape_make(from->cols, from->rows).level_count};
    downsampler step;
    make_tables(&step);
    scarp_status status = SCARP_OK;
    for (int level = 0; status == SCARP_OK && level < pyramid->level_count; level++) {
        spool *made = &pyramid->levels[level];
        scarp_texel size =
            scarp_source_extent(&(scarp_source){.cols = from->cols, .rows = from->rows}, level).max;
        status = spool_create(made, size.x, size.z, memory_limit, from->path, error);
        if (status == SCARP_OK && level == 0) {
            status = spool_copy(made, from, true, error);
        } else if (status == SCARP_OK) {
            step.fine = made - 1;
            step.coarse = made;
            status = jobs_run(
                &(jobs_desc){.count = ceil_div(size.x, CHUNK_SIDE) * ceil_div(size.z, CHUNK_SIDE),
                             .user = &step,
                             .scratch_bytes = sizeof(chunk),
                             .work = downsample_chunk,
                             .reporter = &from->reporter,
                             .task = "filtering the imagery"},
                error);
        }
    }
    return status;
}

void imagery_pyramid_free(imagery_pyramid *pyramid) {
    for (int level = 0; level < pyramid->level_count; level++) {
        spool_free(&pyramid->levels[level]);
    }
    pyramid->level_count = 0;
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    const imagery_pyramid *pyramid = user;
    int stored = (int)min_i64(level, pyramid->level_count - 1);
    const spool *from = &pyramid->levels[stored];
    texels_decimate(from->memory, from->cols, from->rows, level - stored, box, texels);
}

scarp_source imagery_pyramid_source(imagery_pyramid *pyramid) {
    return (scarp_source){.fill = fill,
                          .user = pyramid,
                          .cols = pyramid->levels[0].cols,
                          .rows = pyramid->levels[0].rows};
}
