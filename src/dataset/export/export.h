// Writes heights in formats that other programs read.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/atomic_file.h"

typedef struct export_job export_job;

/// A format. It gets the heights a chunk at a time, in rows of chunks from the north-west.
typedef struct export_format {
    const char *extensions;
    scarp_status (*begin)(export_job *job, scarp_error *error);
    /// May change `heights_m`, which has no padding.
    scarp_status (*put)(export_job *job, scarp_box box, float *heights_m, scarp_error *error);
    /// If there is one, it is always called after `begin`, with the outcome so far.
    scarp_status (*end)(export_job *job, scarp_status status, scarp_error *error);
} export_format;

struct export_job {
    const export_format *format;
    terrain_input *input; ///< With its heights counted.
    const scarp_reporter *reporter;
    const char *path;
    atomic_file file;     ///< Open for all but GeoTIFF, whose writer has its own.
    scarp_texel chunk;    ///< `begin` may change its size.
    quantization quantum; ///< Of a 16-bit format.
    void *state;
    scarp_error write_error; ///< For a library that writes through a callback.
};

extern const export_format EXPORT_R32, EXPORT_R16, EXPORT_PNG, EXPORT_GEOTIFF;

/// Chooses the format by the path's extension.
scarp_status export_heights(terrain_input *input, const char *path, const scarp_reporter *reporter,
                            scarp_error *error);

/// Sets `quantum`: exact if the heights allow it. 0 is kept for no data, if there is any.
void export_choose_quantization(export_job *job);
uint16_t export_quantize(const export_job *job, float height_m);

/// Tells the settings that read back a format which holds no sizes.
void export_note_flags(const export_job *job, bool raw);
