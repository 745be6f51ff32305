#include "shading/noise_table.h"

#include "base/box.h"

enum { COARSEST_CELLS = 8, OCTAVES = 6 };

typedef float channels __attribute__((vector_size(16)));

// A lattice point's slopes, for the four channels.
typedef struct gradients {
    channels x, z;
} gradients;

static gradients gradients_at(int x, int z, int cells, uint64_t salt) {
    uint64_t bits =
        (uint64_t)(x & (cells - 1)) | (uint64_t)(z & (cells - 1)) << 16 | (uint64_t)cells << 32;
    bits += salt;
    for (int round = 0; round < 3; round++) {
        bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    }
    bits ^= bits >> 32;
    gradients found = {0};
    for (int i = 0; i < 4; i++, bits >>= 16) {
        found.x[i] = (float)(bits & 255) / 127.5F - 1;
        found.z[i] = (float)(bits >> 8 & 255) / 127.5F - 1;
    }
    return found;
}

static float ease(float t) {
    return t * t * (3 - 2 * t);
}

// Adds one octave of gradient noise (Perlin 1985) to a row.
static void add_octave(channels *row, int z, int cells, float weight, uint64_t salt) {
    int width = NOISE_TEXELS / cells;
    float v = ((float)(z % width) + 0.5F) / (float)width;
    gradients north[2] = {gradients_at(0, z / width, cells, salt)};
    gradients south[2] = {gradients_at(0, z / width + 1, cells, salt)};
    for (int cell = 0; cell < cells; cell++) {
        north[1] = gradients_at(cell + 1, z / width, cells, salt);
        south[1] = gradients_at(cell + 1, z / width + 1, cells, salt);
        for (int x = 0; x < width; x++) {
            float u = ((float)x + 0.5F) / (float)width;
            channels sides[2];
            for (int i = 0; i < 2; i++) {
                channels from_north = north[i].x * (u - (float)i) + north[i].z * v;
                channels from_south = south[i].x * (u - (float)i) + south[i].z * (v - 1);
                sides[i] = from_north + (from_south - from_north) * ease(v);
            }
            row[cell * width + x] += (sides[0] + (sides[1] - sides[0]) * ease(u)) * weight;
        }
        north[0] = north[1];
        south[0] = south[1];
    }
}

void noise_fill(noise_table *table, uint64_t world_key) {
    for (int z = 0; z < NOISE_TEXELS; z++) {
        channels row[NOISE_TEXELS] = {{0}};
        float weight = 115;
        for (int octave = 0; octave < OCTAVES; octave++) {
            // Each octave is shifted, or all would be zero on the coarsest lattice.
            add_octave(row, (z + 37 * octave) % NOISE_TEXELS, COARSEST_CELLS << octave, weight,
                       (world_key >> 1) * UINT64_C(0x9e3779b97f4a7c15));
            weight *= 0.66F;
        }
        for (int x = 0; x < NOISE_TEXELS; x++) {
            for (int i = 0; i < 4; i++) {
                table->texels[z][x][i] = (uint8_t)clamp_i64((int64_t)(row[x][i] + 128), 0, 255);
            }
        }
    }
}

double noise_at(const noise_table *table, double u, double v, int channel) {
    double x = u * NOISE_TEXELS - 0.5;
    double z = v * NOISE_TEXELS - 0.5;
    int64_t west = texel_floor(x);
    int64_t north = texel_floor(z);
    double sum = 0;
    for (int64_t row = north; row <= north + 1; row++) {
        for (int64_t col = west; col <= west + 1; col++) {
            sum += (1 - fabs(x - (double)col)) * (1 - fabs(z - (double)row)) *
                   table->texels[row & (NOISE_TEXELS - 1)][col & (NOISE_TEXELS - 1)][channel];
        }
    }
    return sum / 255 - 0.5;
}
