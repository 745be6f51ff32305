#include <scarp/dataset.h>

#include "fail.h"
#include "terrain/grid/grid.h"
#include "terrain/import/ground.h"
#include "terrain/report.h"

#include <stdlib.h>

struct scarp_dataset {
    scarp_dataset_info info;
    height_grid grid;
    scarp_source heights;
};

static scarp_status load(scarp_dataset *dataset, const scarp_dataset_desc *desc, raster *file,
                         scarp_error *error) {
    ground measured;
    scarp_status status = raster_open(file, desc->paths[0], desc, RASTER_HEIGHTS, error);
    if (status == SCARP_OK) {
        status = ground_measure(file, desc, &measured, error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    dataset->info = (scarp_dataset_info){file->cols, file->rows, measured.spacing_m,
                                         .min_m = INFINITY, .max_m = -INFINITY};
    status = height_grid_load(&dataset->grid, file, &dataset->info, error);
    if (status == SCARP_OK && dataset->info.min_m > dataset->info.max_m) {
        return fail(error, SCARP_BAD_INPUT, "%s: every sample is no-data", file->path);
    }
    dataset->heights = height_grid_source(&dataset->grid);
    return status;
}

scarp_dataset *scarp_dataset_open(const scarp_dataset_desc *desc, scarp_error *error) {
    if (!desc || !desc->paths || desc->path_count != 1 || !desc->paths[0]) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_dataset_desc.paths must name one file");
        return NULL;
    }
    scarp_dataset *dataset = calloc(1, sizeof *dataset);
    if (!dataset) {
        fail_memory(error, desc->paths[0]);
        return NULL;
    }
    raster file;
    if (load(dataset, desc, &file, error) != SCARP_OK) {
        scarp_dataset_close(dataset);
        dataset = NULL;
    }
    raster_close(&file);
    return dataset;
}

void scarp_dataset_close(scarp_dataset *dataset) {
    if (dataset) {
        height_grid_free(&dataset->grid);
        free(dataset);
    }
}

scarp_dataset_info scarp_dataset_describe(const scarp_dataset *dataset) {
    return dataset->info;
}

const scarp_source *scarp_dataset_heights(const scarp_dataset *dataset) {
    return &dataset->heights;
}

const scarp_source *scarp_dataset_imagery(const scarp_dataset *dataset) {
    (void)dataset;
    return NULL;
}
