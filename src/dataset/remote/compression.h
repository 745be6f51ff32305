// Undoes the compression of tiles, directories and metadata.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Whether the bytes start as gzip or Zstandard does.
bool is_compressed(const uint8_t *bytes, size_t size);

/// Replaces compressed `bytes`, which are from malloc, by their content. Returns false, and leaves
/// them, if they are damaged or hold more than HTTP_BODY_LIMIT.
bool decompress(uint8_t **bytes, size_t *size);
