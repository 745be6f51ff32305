// Tiled GeoTIFF of float metres, with NaN for no data and the source's georeferencing.
#include "dataset/export/export.h"

static scarp_status begin(export_job *job, scarp_error *error) {
    const terrain_metadata *metadata = &job->input->metadata;
    geotiff_desc desc = {&job->file, metadata->info.cols, metadata->info.rows,
                         .georef = geotiff_georef(metadata)};
    return geotiff_begin(&job->tiff, &desc, error);
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    return geotiff_put(&job->tiff, box, heights_m, error);
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    return geotiff_end(&job->tiff, status, error);
}

const export_format EXPORT_GEOTIFF = {"tif tiff", begin, put, end};
