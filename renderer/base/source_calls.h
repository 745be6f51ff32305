// Calls a source whichever optional callbacks it has, and makes up for ground that is not ready.
#pragma once

#include <scarp/source.h>

/// How many changed areas are told apart in one call.
enum { CHANGED_AREAS = 16 };

/// As `scarp_source.changed_areas`.
int source_changed_areas(const scarp_source *source, uint64_t *revision, scarp_area *areas_m,
                         int capacity);

/// As `scarp_source.request`. A source without one is always ready.
scarp_readiness source_request(const scarp_source *source, int level, scarp_box box,
                               scarp_error *error);

/// The texels of `coarse_level` that `box` of `level` is interpolated from.
scarp_box source_coarser_box(const scarp_source *source, int level, scarp_box box,
                             int coarse_level);

/// Fills a box that is not all ready. What is not comes from `coarse_level`, whose
/// `source_coarser_box` must be.
void source_fill_stand_in(const scarp_source *source, bool are_heights, int level, scarp_box box,
                          int coarse_level, void *texels);
