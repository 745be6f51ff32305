// Answers kept in the user's cache, one file each. Nothing here fails: what cannot be read is not
// there, and what cannot be written is not kept. No part of a URL is written, as it may be a key.
#pragma once

#include "dataset/remote/http_response.h"

#include <stdatomic.h>

/// Starts as zeros.
typedef struct http_cache {
    atomic_llong bytes_until_eviction;
} http_cache;

/// Returns whether the answer with this `name` is there, whole. The caller then frees its body.
bool http_cache_load(uint64_t name, const char *url, http_response *response, bool *is_fresh);

/// Keeps an answer that has just arrived, unless its headers forbid it. Now and then the least
/// recently used are evicted, beyond SCARP_TILE_CACHE_MIB of the environment or else 1 GiB.
void http_cache_store(http_cache *cache, uint64_t name, const char *url, http_response *response);

void http_cache_remove(uint64_t name);
