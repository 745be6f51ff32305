#include "dataset/raster/spool.h"

#include "base/box.h"
#include "base/platform.h"
#include "base/reporter.h"
#include "dataset/raster/jobs.h"
#include "dataset/raster/scratch_file.h"

#include <stdlib.h>
#include <string.h>

scarp_status spool_create(spool *store, int64_t cols, int64_t rows, int64_t memory_limit,
                          const char *name, scarp_error *error) {
    *store = (spool){.cols = cols, .rows = rows};
    if (cols * rows > memory_limit) {
        return scratch_file_begin(&store->file, 4 * cols * rows, error);
    }
    store->memory = huge_calloc((size_t)(cols * rows), 4);
    return store->memory ? SCARP_OK : fail_memory(error, name);
}

void spool_free(spool *store) {
    free(store->memory);
    atomic_file_end(&store->file, SCARP_CANCELLED, NULL);
    *store = (spool){0};
}

scarp_status spool_write(const spool *store, scarp_box box, const void *texels,
                         scarp_error *error) {
    size_t row_bytes = 4 * (size_t)box_width(box);
    const uint8_t *row = texels;
    scarp_status status = SCARP_OK;
    for (int64_t z = box.min.z; status == SCARP_OK && z < box.max.z; z++, row += row_bytes) {
        int64_t offset = 4 * (z * store->cols + box.min.x);
        if (store->memory) {
            memcpy(store->memory + offset, row, row_bytes);
        } else {
            status = atomic_file_write_at(&store->file, offset, row, row_bytes, error);
        }
    }
    return status;
}

scarp_status spool_read(const spool *store, scarp_box box, void *texels, ptrdiff_t stride,
                        scarp_error *error) {
    size_t row_bytes = 4 * (size_t)box_width(box);
    scarp_status status = SCARP_OK;
    for (int64_t z = box.min.z; status == SCARP_OK && z < box.max.z; z++) {
        int64_t offset = 4 * (z * store->cols + box.min.x);
        uint8_t *row = (uint8_t *)texels + 4 * stride * (z - box.min.z);
        if (store->memory) {
            memcpy(row, store->memory + offset, row_bytes);
        } else {
            status = input_file_read(&store->file.draft, offset, row, row_bytes, error);
        }
    }
    return status;
}

typedef struct copy_job {
    const spool *store;
    const raster *from;
    raster_reader *read;
    scarp_texel size;
} copy_job;

static scarp_status copy_chunk(void *user, int64_t job, void *scratch, scarp_error *error) {
    const copy_job *copy = user;
    scarp_box box = raster_chunk(copy->from->cols, copy->from->rows, copy->size, job);
    scarp_status status = copy->read(copy->from, box, scratch, box_width(box), error);
    return status == SCARP_OK ? spool_write(copy->store, box, scratch, error) : status;
}

scarp_status spool_copy(const spool *store, const raster *from, bool north_up, scarp_error *error) {
    scarp_texel size = raster_chunk_size(from);
    copy_job copy = {store, from, north_up ? raster_read_texels : from->read, size};
    return jobs_run(
        &(jobs_desc){.count = ceil_div(from->cols, size.x) * ceil_div(from->rows, size.z),
                     .user = &copy,
                     .scratch_bytes = 4 * (size_t)(size.x * size.z),
                     .work = copy_chunk,
                     .reporter = &from->reporter,
                     .task = "reading"},
        error);
}

static void release(void *state) {
    spool_free(state);
    free(state);
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    return spool_read(grid->state, box, texels, stride, error);
}

scarp_status spool_attach(raster *grid, int64_t memory_limit, scarp_error *error) {
    grid->state = calloc(1, sizeof(spool));
    grid->release = release;
    grid->read = read_box;
    grid->by_rows = false;
    if (!grid->state) {
        return fail_memory(error, grid->path);
    }
    return spool_create(grid->state, grid->cols, grid->rows, memory_limit, grid->path, error);
}

scarp_status spool_raster(raster *grid, scarp_error *error) {
    raster slow = *grid;
    scarp_status status = spool_attach(grid, 0, error);
    if (status == SCARP_OK) {
        status = spool_copy(grid->state, &slow, false, error);
    }
    slow.release(slow.state);
    return status;
}
