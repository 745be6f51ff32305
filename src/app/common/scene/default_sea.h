// Whether a terrain file has a sea at 0 m when the user does not say.
#pragma once

#include <scarp/dataset.h>

/// True for data on Earth that has a coast. A heightmap with no georeferencing has one only where
/// a wide flat lies at 0 m with nothing under it. Says so if the water would hide relief.
bool dataset_has_sea(const scarp_dataset *dataset, const scarp_reporter *reporter);
