// Whether a terrain has a sea at 0 m, when the user does not say.
#pragma once

#include <scarp/dataset.h>

/// It tells the reporter where the heights leave that in doubt.
bool dataset_has_sea(const scarp_dataset *dataset, const scarp_reporter *reporter);
