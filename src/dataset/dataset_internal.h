// What a dataset is made of: a grid in memory, a pack, or remote tiles.
#pragma once

#include "base/provenance.h"
#include "dataset/features/feature_tiles.h"
#include "dataset/grid/grid.h"
#include "dataset/grid/imagery.h"
#include "dataset/import/input.h"
#include "dataset/pack/reader.h"
#include "dataset/raster/raster_cache.h"
#include "dataset/remote/remote_source.h"

struct scarp_dataset {
    path_list files; ///< All that it is read from.
    terrain_metadata metadata;
    scarp_provenance provenance;
    remote_source remote_heights, remote_imagery; ///< Each is in use if it has a layer.
    pack_reader *pack; ///< If NULL, `grid` and `picture` hold the texels that are not remote.
    /// In place of all three, if it is read on demand. It keeps a pointer to `desc`.
    terrain_input *unread;
    raster_cache unread_heights;
    scarp_dataset_desc desc;
    memory_grid grid;
    imagery_pyramid picture;
    scarp_source heights, imagery;
    feature_tiles *features; ///< Or NULL.
};

/// `scarp_dataset_open`, with the size beyond which a layer is packed into the cache.
scarp_dataset *dataset_open(const scarp_dataset_desc *desc, int64_t memory_limit,
                            scarp_error *error);

/// Gives the heights their provenance, once the dataset is open.
void dataset_set_provenance(scarp_dataset *dataset, const scarp_dataset_desc *desc);
