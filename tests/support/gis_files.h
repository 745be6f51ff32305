// Makes GIS files with GDAL's own converter. Only for a build with GDAL.
#pragma once

#include "support/terrain_files.h"

enum { GIS_COLS = 48, GIS_ROWS = 32 };

/// Does what `gdal_translate OPTIONS` does, making the path's folders first. The input lies in UTM
/// zone 12N with cells of 30 m, from (400000, 4000000). Its float bands are:
///   1, `rough_height_m`;  2, 0 in the first row and 255 below;  3, the column;  4, the row.
/// Without a `-b` in the options, only the first is taken.
PRINTF_LIKE(2, 3) void translate(const char *path, const char *options, ...);

/// Fails unless the terrain is the whole of band 1. Returns what was said of it, until the next
/// call.
const char *assert_whole_grid(const char *path, scarp_dataset_desc desc);
