// The decals that end an edit file of version 2, as docs/world.md describes them.
#pragma once

#include "system/atomic_file.h"
#include "system/input_file.h"
#include "world/edits/decals.h"

scarp_status decal_file_write(atomic_file *file, const decal_list *decals, scarp_error *error);

/// Adds the decals from `offset` to the end of the file to the list.
scarp_status decal_file_read(const input_file *file, int64_t offset, decal_list *decals,
                             scarp_error *error);
