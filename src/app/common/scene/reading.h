// The options that say how to read a terrain, which most commands share.
#pragma once

#include "app/common/io/command.h"

#include <scarp/terrain.h>

/// Their struct is a `scarp_dataset_desc`.
extern const option_row READING_OPTIONS[];

/// The options with the call's reporter, and its first `path_count` operands as the paths.
scarp_dataset_desc reading_desc(const scarp_dataset_desc *options, const invocation *call,
                                int path_count);

/// Whether the terrain is `earth`, and so may use the further service that `variable` can name.
/// Someone who names their own server of heights is connected to no other that they did not name.
bool reading_may_use(const scarp_dataset_desc *desc, const char *variable);

/// Gives `earth` its map, unless the user has chosen.
void reading_add_features(scarp_dataset_desc *desc);

/// Loads a file of edits, and says so if it holds no place where it should. `dataset` may be NULL.
bool load_edits(scarp_terrain *terrain, const scarp_dataset *dataset, const char *path,
                const scarp_reporter *reporter, scarp_error *error);

/// Reads "WxH" as two whole numbers from 1 to `most`.
bool read_dimensions(const char *text, double most, int64_t *width, int64_t *height);
