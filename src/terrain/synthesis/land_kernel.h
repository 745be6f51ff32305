// The shape of the procedural world: broad landforms, and then gullies that cut into them.
#pragma once

#include "terrain/synthesis/noise.h"

/// What one octave of gullies hands to the next.
typedef struct hillside {
    uints x, z;
    floats height_m;
    floats dx, dz;  ///< The slope that water would follow.
    floats depth;   ///< Of gullies, as a share of their spacing.
    floats open;    ///< 1 on a flank, and 0 on a crest or a stream bed, which stay unbroken.
    floats profile; ///< From -1 in a stream bed to 1 on a crest.
} hillside;

LANE_INLINE sloped scaled(sloped a, float factor, float offset) {
    return (sloped){a.value * factor + offset, a.dx * factor, a.dz * factor};
}

LANE_INLINE sloped sum(sloped a, sloped b) {
    return (sloped){a.value + b.value, a.dx + b.dx, a.dz + b.dz};
}

LANE_INLINE sloped product(sloped a, sloped b) {
    return (sloped){a.value * b.value, a.dx * b.value + a.value * b.dx,
                    a.dz * b.value + a.value * b.dz};
}

/// The magnitude, with its crease rounded over `width`.
LANE_INLINE sloped folded(sloped a, float width) {
    floats value = root(a.value * a.value + width * width);
    floats sign = a.value / value;
    return (sloped){value, a.dx * sign, a.dz * sign};
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
LANE_INLINE sloped ramp(sloped a, float from, float to) {
    float rate = 1 / (to - from);
    floats t = clamp((a.value - from) * rate, 0, 1);
    floats slope = t * (1.0F - t) * (6 * rate);
    return (sloped){ease(t), a.dx * slope, a.dz * slope};
}

/// How much of a pattern texels of `spacing_m` can hold: all at four a wave, and none at two.
static inline float band_share(float wavelength_m, float spacing_m) {
    float share = wavelength_m / spacing_m * 0.5F - 1;
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/// Fades a pattern toward its `mean` as it nears what the texels can hold.
LANE_INLINE sloped band_limited(sloped a, float mean, float wavelength_m, float spacing_m) {
    float share = band_share(wavelength_m, spacing_m);
    return scaled(a, share, mean * (1 - share));
}

LANE_INLINE hillside landform(const land_patterns *patterns, float spacing_m, uints x, uints z) {
    sloped continent =
        sum(noise(&patterns->continent, x, z), scaled(noise(&patterns->coast, x, z), 0.35F, 0.12F));
    continent = band_limited(continent, 0.12F, patterns->continent.cell_m, spacing_m);
    sloped belt = ramp(folded(noise(&patterns->belt, x, z), 0.02F), 0.36F, 0.0F);
    belt = band_limited(belt, 0.5F, patterns->belt.cell_m, spacing_m);
    sloped uplift = scaled(product(belt, ramp(continent, -0.2F, 0.2F)), 0.95F, 0.05F);

    sloped bend = noise(&patterns->bend, x, z);
    sloped from_river = folded(sum(noise(&patterns->valley, x, z), scaled(bend, 0.25F, 0)), 0.01F);
    sloped flank = ramp(from_river, -0.02F, 0.36F);
    sloped from_crest = folded(sum(noise(&patterns->crest, x, z), scaled(bend, -0.2F, 0)), 0.003F);
    sloped massif = product(flank, scaled(from_crest, -1.1F, 1));
    massif = band_limited(massif, 0.3F, patterns->crest.cell_m, spacing_m);

    sloped relief = product(uplift, massif);
    sloped height = sum(scaled(continent, 700, -20), scaled(relief, 2500, 0));
    floats slope = root(height.dx * height.dx + height.dz * height.dz);
    return (hillside){.x = x,
                      .z = z,
                      .height_m = height.value,
                      .dx = height.dx,
                      .dz = height.dz,
                      .depth = 0.13F * uplift.value * lesser(flank.value * 2.5F + 0.02F, splat(1)),
                      .open = clamp(from_crest.value * 14.0F, 0, 1) *
                              clamp(slope * 4.0F / uplift.value, 0, 1),
                      .profile = clamp(massif.value * 2.5F - 0.7F, -1, 1)};
}

LANE_INLINE void cut_gullies(const lattice *grid, float share, hillside *hill) {
    floats per_slope = 1.0F / root(hill->dx * hill->dx + hill->dz * hill->dz + 1e-6F);
    floats across_x = hill->dz * per_slope;
    floats across_z = -hill->dx * per_slope;
    phasor phase = wave(grid, hill->x, hill->z, across_x, across_z);

    // Dividing by |cos| + |sin| turns the wave into a triangle: straight flanks between creases.
    float rounding = 0.02F + 25 / grid->cell_m;
    floats off_crease = root(phase.sine * phase.sine + rounding * rounding);
    floats per_size = 1.0F / (magnitude(phase.cosine) + off_crease + 0.25F);
    floats side = phase.sine / off_crease;
    hill->profile = mix(hill->profile, phase.cosine * per_size, hill->open);
    hill->height_m += hill->profile * hill->depth * (grid->cell_m * share);

    floats steepness = side * hill->depth * hill->open * 4.0F;
    hill->dx -= across_x * steepness;
    hill->dz -= across_z * steepness;
    floats on_flank = clamp(magnitude(phase.sine) * per_size * 3.0F, 0, 1);
    hill->open = hill->open * (2.0F - hill->open) * on_flank;
    hill->depth *= 0.9F;
}

LANE_KERNEL void shape_land(const land_patterns *patterns, float spacing_m, const uint32_t *x,
                            const uint32_t *z, int count, float *heights_m, float *ruggedness) {
    // One octave at a time over the whole batch, so that the processor can overlap the places.
    hillside hills[LAND_BATCH / LANES];
    for (int i = 0; i < count; i += LANES) {
        hills[i / LANES] = landform(patterns, spacing_m, load_uints(x + i), load_uints(z + i));
        store(ruggedness + i, hills[i / LANES].depth);
    }
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        lattice grid = patterns->gullies[octave];
        float share = band_share(grid.cell_m, spacing_m);
        for (int i = 0; i < count && share > 0; i += LANES) {
            cut_gullies(&grid, share, &hills[i / LANES]);
        }
    }
    for (int i = 0; i < count; i += LANES) {
        store(heights_m + i, hills[i / LANES].height_m);
    }
}
