#include "dataset/grid/stats.h"

#include "base/box.h"
#include "base/simd.h"
#include "base/status.h"
#include "dataset/raster/jobs.h"

VECTORISED void stats_add_heights(const float *heights_m, int64_t count, scarp_dataset_info *info) {
    enum { LANES = 32 };
    float low[LANES];
    float high[LANES];
    int32_t missing[LANES] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        low[lane] = INFINITY;
        high[lane] = -INFINITY;
    }
    for (int64_t first = 0; first < count; first += LANES) {
        int lanes = (int)min_i64(LANES, count - first);
#pragma omp simd
        for (int lane = 0; lane < lanes; lane++) {
            float height_m = heights_m[first + lane];
            low[lane] = height_m < low[lane] ? height_m : low[lane];
            high[lane] = height_m > high[lane] ? height_m : high[lane];
            missing[lane] += height_m != height_m;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        stats_merge(info, &(scarp_dataset_info){.min_m = low[lane],
                                                .max_m = high[lane],
                                                .nodata_count = missing[lane]});
    }
}

void stats_merge(scarp_dataset_info *whole, const scarp_dataset_info *part) {
    whole->min_m = part->min_m < whole->min_m ? part->min_m : whole->min_m;
    whole->max_m = part->max_m > whole->max_m ? part->max_m : whole->max_m;
    whole->nodata_count += part->nodata_count;
}

scarp_status stats_require_heights(const scarp_dataset_info *info, const char *path,
                                   scarp_error *error) {
    if (info->min_m > info->max_m) {
        return fail(error, SCARP_BAD_INPUT, "%s: it holds no height; every sample is no-data",
                    path);
    }
    return SCARP_OK;
}

typedef struct measure_job {
    raster *heights;
    scarp_dataset_info *info;
    scarp_texel chunk_size;
} measure_job;

typedef struct counted_chunk {
    scarp_dataset_info stats;
    float heights_m[];
} counted_chunk;

static scarp_status count_chunk(void *user, int64_t index, void *scratch, scarp_error *error) {
    const measure_job *job = user;
    counted_chunk *chunk = scratch;
    scarp_box box = raster_chunk(job->heights->cols, job->heights->rows, job->chunk_size, index);
    scarp_status status =
        raster_read_heights(job->heights, box, chunk->heights_m, box_width(box), error);
    chunk->stats = EMPTY_STATS;
    stats_add_heights(chunk->heights_m, box_area(box), &chunk->stats);
    return status;
}

static scarp_status add_count(void *user, int64_t index, void *scratch, scarp_error *error) {
    (void)index, (void)error;
    stats_merge(((measure_job *)user)->info, &((counted_chunk *)scratch)->stats);
    return SCARP_OK;
}

scarp_status stats_measure(raster *heights, scarp_dataset_info *info, scarp_error *error) {
    scarp_texel size = raster_chunk_size(heights);
    info->min_m = INFINITY;
    info->max_m = -INFINITY;
    info->nodata_count = 0;
    scarp_status status = jobs_run(
        &(jobs_desc){.count = ceil_div(heights->cols, size.x) * ceil_div(heights->rows, size.z),
                     .user = &(measure_job){heights, info, size},
                     .scratch_bytes = sizeof(counted_chunk) + 4 * (size_t)(size.x * size.z),
                     .work = count_chunk,
                     .commit = add_count,
                     .reporter = &heights->reporter,
                     .task = "measuring"},
        error);
    return status == SCARP_OK ? stats_require_heights(info, heights->path, error) : status;
}
