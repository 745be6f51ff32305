// Tiled GeoTIFF of float metres, with NaN for no data and the source's georeferencing.
#include "dataset/export/export.h"

#include "base/status.h"

#include <scarp/geotiff.h>

static scarp_status begin(export_job *job, scarp_error *error) {
    const terrain_metadata *metadata = &job->input->metadata;
    scarp_geotiff_desc desc = {job->path,
                               metadata->info.cols,
                               metadata->info.rows,
                               .georef = metadata->georef,
                               metadata->notes.attribution,
                               metadata->notes.has_baked_edits,
                               job->input->is_layer,
                               job->input->in_bytes};
    job->state = scarp_geotiff_create(&desc, &job->write_error);
    return job->state ? SCARP_OK
                      : fail(error, job->write_error.status, "%s", job->write_error.message);
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    return scarp_geotiff_write(job->state, box, heights_m, error);
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    return scarp_geotiff_close(job->state, status, error);
}

const export_format EXPORT_GEOTIFF = {"tif tiff", begin, put, end};
