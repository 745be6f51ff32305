// The small files beside a raster that say where it lies.
#pragma once

#include "dataset/raster/raster.h"
#include "system/folders.h"

/// Reads a world file, and has GDAL read an .aux.xml, for a raster that Scarp reads itself.
scarp_status sidecars_read_georef(raster *grid, scarp_error *error);

/// Takes the coordinate system from a .prj file, if the raster has a transform and no system.
scarp_status sidecars_read_prj(raster *grid, scarp_error *error);

/// Adds the sidecars that exist. False for lack of memory.
bool sidecars_list(const char *path, path_list *files);
