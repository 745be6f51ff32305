// Reads a pack's tiles on demand. Its memory does not depend on the pack's size.
#pragma once

#include "dataset/pack/format.h"

typedef struct pack_reader pack_reader;

/// Takes `file` over, whatever the outcome. Returns NULL on failure.
pack_reader *pack_reader_open(input_file *file, const scarp_reporter *reporter, scarp_error *error);
void pack_reader_close(pack_reader *pack);

/// Has the file removed when a damaged tile is met, for a pack that can be made again.
void pack_reader_remove_if_damaged(pack_reader *pack);

const pack_header *pack_reader_header(const pack_reader *pack);

/// Has the callbacks and the extent. Where a tile is damaged, it fills from a coarser level.
scarp_source pack_reader_source(pack_reader *pack, pack_layer layer);

/// Reads level 0 as it was given, with NaN in every void. A damaged tile is a failure.
scarp_status pack_reader_read(pack_reader *pack, pack_layer layer, scarp_box box, void *texels,
                              ptrdiff_t stride, scarp_error *error);
