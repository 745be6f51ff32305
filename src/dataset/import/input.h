// A terrain's files, opened and understood but not yet read.
#pragma once

#include "dataset/raster/local_projection.h"
#include "dataset/raster/raster.h"
#include "system/folders.h"

/// All that is known of a terrain besides its texels.
typedef struct terrain_facts {
    scarp_dataset_info info;
    ladder rungs;
    georef place;
    bool on_earth;
    chart degrees;         ///< Longitude in `x` and latitude in `z`. Longitude does not wrap.
    imagery_frame imagery; ///< With no columns if there is none.
} terrain_facts;

/// All zeros is a closed input.
typedef struct terrain_input {
    terrain_facts facts; ///< Its text belongs to `heights`, and nothing has been counted.
    raster heights, imagery;
} terrain_input;

/// Checks `desc`, and lists its files with each folder replaced by the tiles in it. Free the list
/// whatever the outcome.
scarp_status terrain_list_files(const scarp_dataset_desc *desc, path_list *files,
                                scarp_error *error);

/// `desc` and `files` must outlive the input. Close it whatever the outcome.
scarp_status terrain_input_open(terrain_input *input, const scarp_dataset_desc *desc,
                                const path_list *files, scarp_error *error);
void terrain_input_close(terrain_input *input);

/// Fails if no sample was valid.
scarp_status terrain_check_tally(const scarp_dataset_info *info, const char *path,
                                 scarp_error *error);
