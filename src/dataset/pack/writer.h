// Writes a pack on all cores, in memory that does not depend on the terrain's size. The same input
// gives the same bytes.
#pragma once

#include "dataset/raster/terrain_input.h"
#include "system/atomic_file.h"

typedef struct pack_settings {
    double max_error_m;
    uint64_t source_stamp;
    scarp_reporter reporter;
} pack_settings;

/// Writes into a draft that the caller has begun and will end.
scarp_status pack_write(atomic_file *file, terrain_input *input, const pack_settings *settings,
                        scarp_error *error);
