// The decals that end an edit file, or that a pack keeps, as docs/world.md describes them.
#pragma once

#include "system/input_file.h"
#include "world/edits/decals.h"

/// Those from index `first` on; none take no bytes. The caller frees it. NULL if memory runs out.
uint8_t *decals_encode(const decal_list *decals, size_t first, size_t *size_bytes);

/// Adds to the list. `path` is for errors.
scarp_status decals_decode(const char *path, const uint8_t *bytes, size_t size, decal_list *decals,
                           scarp_error *error);

/// Adds the decals from `offset` to the end of the file to the list.
scarp_status decal_file_read(const input_file *file, int64_t offset, decal_list *decals,
                             scarp_error *error);
