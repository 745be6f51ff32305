// A dataset's own samples and where they lie, for what is made from a part of them.
#pragma once

#include "dataset/raster/raster.h"

/// Reads the data itself, with NaN in every void.
scarp_status dataset_read(const scarp_dataset *dataset, scarp_box box, float *heights_m,
                          ptrdiff_t stride, scarp_error *error);

/// The samples from the one nearest to an area's first corner to the one nearest to its last, or
/// all of them for zeros. It says so if the area reaches past the terrain.
scarp_status dataset_crop(const scarp_dataset *dataset, scarp_area crop_m,
                          const scarp_reporter *reporter, scarp_box *box, scarp_error *error);

/// The ground from a box's first sample to its last.
static inline scarp_area samples_area_m(scarp_box box, scarp_vec2 spacing_m) {
    return (scarp_area){
        {(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
        {(double)(box.max.x - 1) * spacing_m.x, (double)(box.max.z - 1) * spacing_m.z}};
}

/// For a grid whose first texel's centre is at `first_m`. The text belongs to the dataset.
georef dataset_georef(const scarp_dataset *dataset, scarp_vec2 first_m, scarp_vec2 step_m);
