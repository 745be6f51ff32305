// Packs of terrains too large for memory, kept in the user's cache.
#pragma once

#include "dataset/pack/reader.h"
#include "system/folders.h"

enum { CACHE_LIMIT_GIB = 16 }; ///< The newest pack is kept even if it is larger.

typedef struct cache_key {
    char name[32];  ///< Follows from the paths and the reading options.
    uint64_t stamp; ///< Changes when any of the files does.
} cache_key;

cache_key cache_key_make(const scarp_dataset_desc *desc, const path_list *files);

/// Returns NULL unless the cache has a current pack. One that turns out to be damaged is removed.
pack_reader *cache_find(const cache_key *key, const scarp_reporter *reporter);

/// Packs `input` into the cache, and evicts the least recently used packs beyond its limit. With no
/// `key`, the pack is a temporary file that lasts as long as its reader. Returns NULL on failure.
pack_reader *cache_store(const cache_key *key, terrain_input *input, const scarp_reporter *reporter,
                         scarp_error *error);
