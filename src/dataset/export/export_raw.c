// Little-endian floats with NaN for no data, or unsigned 16-bit numbers.
#include "dataset/export/export.h"

#include "base/box.h"

#include <string.h>

static scarp_status begin(export_job *job, scarp_error *error) {
    (void)error;
    job->chunk = (scarp_texel){4096, 128}; // Each of its rows takes a system call.
    if (job->format == &EXPORT_R16) {
        export_choose_quantization(job);
    }
    return SCARP_OK;
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    int64_t depth = job->format == &EXPORT_R16 ? 2 : 4;
    uint8_t *bytes = (uint8_t *)heights_m;
    for (int64_t i = 0; i < box_area(box); i++) {
        if (depth == 2) {
            memcpy(bytes + 2 * i, &(uint16_t){export_quantize(job, heights_m[i])}, 2);
        }
    }
    scarp_status status = SCARP_OK;
    for (int64_t z = box.min.z; status == SCARP_OK && z < box.max.z; z++) {
        status =
            atomic_file_write_at(&job->file, depth * (z * job->input->heights.cols + box.min.x),
                                 bytes + depth * (z - box.min.z) * box_width(box),
                                 (size_t)(depth * box_width(box)), error);
    }
    return status;
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    (void)error;
    if (status == SCARP_OK) {
        export_note_flags(job, true);
    }
    return status;
}

const export_format EXPORT_R32 = {"r32 f32", begin, put, end};
const export_format EXPORT_R16 = {"r16 raw", begin, put, end};
