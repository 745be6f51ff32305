// A tiling table of fractal noise that the CPU and the shaders both read.
#pragma once

#include <scarp/base.h>

enum { NOISE_TEXELS = 512 };

/// Four unrelated channels, each around 128 with a deviation of about 35. The largest features
/// are an eighth of the table wide.
typedef struct noise_table {
    uint8_t texels[NOISE_TEXELS][NOISE_TEXELS][4];
} noise_table;

/// The key is that of `source_world_key`.
void noise_fill(noise_table *table, uint64_t world_key);

/// From -0.5 to 0.5, filtered like the texture. The table repeats at whole `u` and `v`.
double noise_at(const noise_table *table, double u, double v, int channel);
