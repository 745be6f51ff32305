// Opens one file of any format as a raster. formats.c lists the formats.
#pragma once

#include "dataset/import/readers.h"
#include "system/folders.h"

/// `flags` are `RASTER_*`. Close the raster whatever the outcome.
scarp_status raster_open(raster *grid, const char *path, const scarp_dataset_desc *desc, int flags,
                         scarp_error *error);

/// The same for the request's `gdal_name`, which messages call `name`.
scarp_status raster_open_virtual(raster *grid, const char *name, raster_request request,
                                 scarp_error *error);

/// Sets how stored values become metres, from `desc`'s encoding, scale and no-data value.
scarp_status raster_apply_options(raster *grid, const scarp_dataset_desc *desc, scarp_error *error);

/// Whether the extension alone makes a file in a folder one of its tiles.
bool format_has_tile_extension(const char *path);

/// Whether the content makes it one. Sidecars and documents never are.
bool format_is_raster(const char *path);

/// Adds the file and those that are read with it: sidecars, and the sources of a VRT. False for
/// lack of memory.
bool format_list_files(const char *path, path_list *files);
