// A pack as the input of a conversion.
#include "dataset/import/readers.h"
#include "dataset/pack/reader.h"

#include "base/reporter.h"
#include "base/status.h"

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
    const terrain_metadata *metadata = &pack_reader_header(grid->state)->metadata;
    grid->release = release;
    grid->read = read_box;
    grid->frame = metadata->imagery;
    grid->notes = metadata->notes;
    if (request->imagery) {
        grid->colour = true;
        grid->cols = metadata->imagery.cols;
        grid->rows = metadata->imagery.rows;
        return grid->cols > 0
                   ? SCARP_OK
                   : fail(error, SCARP_BAD_INPUT, "%s: the pack has no imagery", grid->path);
    }
    grid->cols = metadata->info.cols;
    grid->rows = metadata->info.rows;
    grid->spacing_m = metadata->info.spacing_m;
    grid->stored_quantum = metadata->quantum;
    grid->unit = UNIT_STATED;
    grid->never_guess_nodata = true;
    return georef_copy(&grid->georef, &metadata->georef) ? SCARP_OK
                                                         : fail_memory(error, grid->path);
}
