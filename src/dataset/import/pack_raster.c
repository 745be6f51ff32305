// A pack as the input of a conversion.
#include "dataset/import/formats.h"
#include "dataset/pack/reader.h"

#include "base/status.h"
#include "dataset/raster/reporter.h"

static void release(void *state) {
    pack_reader_close(state);
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    return pack_reader_read(grid->state, grid->colour ? LAYER_IMAGERY : LAYER_HEIGHTS, box, texels,
                            stride, error);
}

scarp_status pack_open(raster *grid, raster_request *request, scarp_error *error) {
    scarp_error failure;
    grid->state = pack_reader_open(&request->file, &grid->reporter, &failure);
    if (!grid->state) {
        return fail(error, failure.status, "%s", failure.message);
    }
    const terrain_facts *facts = &pack_reader_header(grid->state)->facts;
    grid->release = release;
    grid->read = read_box;
    grid->frame = facts->imagery;
    if (request->use == RASTER_IMAGERY) {
        grid->colour = true;
        grid->cols = facts->imagery.cols;
        grid->rows = facts->imagery.rows;
        return grid->cols > 0
                   ? SCARP_OK
                   : fail(error, SCARP_BAD_INPUT, "%s: the pack has no imagery", grid->path);
    }
    grid->cols = facts->info.cols;
    grid->rows = facts->info.rows;
    grid->spacing_m = facts->info.spacing_m;
    grid->inner = facts->rungs;
    grid->unit = UNIT_STATED;
    grid->trusted = true;
    return georef_copy(&grid->place, &facts->place) ? SCARP_OK : fail_memory(error, grid->path);
}
