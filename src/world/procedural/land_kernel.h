// The shape of the procedural world: broad landforms, and then gullies that cut into them.
#pragma once

#include "world/procedural/noise.h"

/// What one octave of gullies hands to the next.
typedef struct hillside {
    uints x, z;
    floats height_m, crags_m;
    floats dx, dz;             ///< The slope that water would follow.
    floats across_x, across_z; ///< The next gullies' direction, turned by a right angle.
    floats depth;              ///< Of the next gullies, as a share of their spacing.
    floats open;               ///< 1 on a flank; 0 on a crest or a stream bed, which stay whole.
    floats off_crest;          ///< The same for a range's crest, which only the first octave cuts.
    floats profile;            ///< From -1 in a stream bed to 1 on a crest.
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

/// How much of a pattern texels of `texel_m` can hold: all at four a wave, and none at two.
static inline float band_share(float wavelength_m, float texel_m) {
    float share = wavelength_m / texel_m * 0.5F - 1;
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/// Fades a pattern toward its `mean` as `share` falls to 0.
LANE_INLINE sloped faded(sloped a, float mean, float share) {
    return scaled(a, share, mean * (1 - share));
}

/// Pushes a place about by up to `reach_m`, so that crests and streams wander. The same noise,
/// folded, gives the crags that break the skyline.
LANE_INLINE void warp(const lattice *grid, float reach_m, hillside *hill) {
    lattice_cell cell = find_cell(grid, hill->x, hill->z);
    floats east_m = value_noise(cell, 0) * reach_m;
    floats south_m = value_noise(cell, 8) * reach_m;
    hill->x += to_signed(east_m * (float)LAND_UNITS_PER_M);
    hill->z += to_signed(south_m * (float)LAND_UNITS_PER_M);
    hill->crags_m += 0.55F * reach_m - 0.65F * (magnitude(east_m) + magnitude(south_m));
}

/// Points the next gullies down a slope. Where it is gentler than `calm` they fade out,
/// as their direction turns fast there, and would squeeze them into fins.
LANE_INLINE void aim_gullies(hillside *hill, floats dx, floats dz, floats calm) {
    floats per_slope = 1.0F / root(dx * dx + dz * dz + calm * calm);
    hill->across_x = dz * per_slope;
    hill->across_z = -dx * per_slope;
    floats steadiness = hill->across_x * hill->across_x + hill->across_z * hill->across_z;
    hill->open *= lesser(steadiness * steadiness * 1.6F, splat(1));
}

/// Ranges stand where one noise crosses zero, so they are long and joined, with basins between.
/// `fields` and `shares` are indexed by LAND_CONTINENT and its siblings. Returns the vigour.
LANE_INLINE floats raise_ranges(const sloped *fields, const float *shares, hillside *hill) {
    sloped summits = faded(fields[LAND_SUMMITS], 0, shares[LAND_SUMMITS]);
    sloped continent = faded(fields[LAND_CONTINENT], 0, shares[LAND_CONTINENT]);
    sloped highland =
        faded(ramp(fields[LAND_HIGHLAND], -0.33F, 0.22F), 0.6F, shares[LAND_HIGHLAND]);
    sloped uplift = scaled(product(highland, ramp(continent, -0.44F, -0.04F)), 0.97F, 0.03F);

    sloped side = sum(fields[LAND_RANGES], scaled(summits, 0.2F, 0));
    sloped from_crest = folded(side, 0.007F);
    sloped tent = scaled(from_crest, -1.2F, 0.5F);
    tent = sum(tent, folded(tent, 0.05F));
    sloped range = product(product(tent, scaled(tent, 0.75F, 0.25F)), scaled(summits, 0.7F, 0.8F));
    range = faded(range, 0.3F, shares[LAND_RANGES]);

    sloped lowland = sum(scaled(continent, 520, -45), scaled(summits, 26, 0));
    sloped height = sum(lowland, product(uplift, scaled(range, 2850, 0)));
    hill->dx = height.dx;
    hill->dz = height.dz;

    // The first gullies run straight over the crest, and so carve it into peaks and passes.
    floats rise = lesser(range.value, splat(0.66F));
    floats vigour = uplift.value * (1.4F - 0.4F * uplift.value);
    hill->height_m = height.value + hill->crags_m * vigour * rise * rise * 4.6F;
    hill->depth = 0.115F * vigour * lesser(rise * (3.2F - 2.4F * rise) + 0.04F, splat(1));
    hill->open = splat(1);
    aim_gullies(hill, side.dx, side.dz, splat(7e-6F));
    hill->off_crest = ease(clamp(from_crest.value * 25.0F - 0.15F, 0, 1));
    hill->profile = clamp(range.value * 2.0F - 1.1F, -1, 1);
    return vigour;
}

/// Adds an octave of gullies and spurs. They tilt the slope, so the next octave branches off them.
LANE_INLINE void cut_gullies(phasor phase, float rounding, float scale_m, hillside *hill) {
    // Dividing by |cos| + |sin| turns the wave into a triangle: straight flanks between creases.
    floats off_crease = root(phase.sine * phase.sine + rounding * rounding);
    floats per_size = 1.0F / (magnitude(phase.cosine) + off_crease + 0.5F);
    hill->profile = mix(hill->profile, phase.cosine * per_size * (1.5F + rounding), hill->open);
    hill->height_m += hill->profile * hill->depth * scale_m;

    floats flank = clamp(phase.sine * per_size * (1 / (0.28F + 3 * rounding)), -1, 1);
    floats steepness = flank * hill->depth * hill->open * 3.5F;
    hill->dx -= hill->across_x * steepness;
    hill->dz -= hill->across_z * steepness;
    hill->open =
        lesser(hill->open * 2.0F + 0.2F, splat(1)) * ease(magnitude(flank)) * hill->off_crest;
    hill->off_crest = splat(1);
    hill->depth *= 0.92F + 0.15F * hill->profile; // Stream beds silt up, and crests stay rough.
}

// The steps below each run over the whole batch. Short loops let the processor overlap places.

LANE_KERNEL void warp_batch(const land_patterns *patterns, float texel_m, hillside *hills,
                            int count) {
    for (int octave = 0; octave < WARP_OCTAVES; octave++) {
        lattice grid = patterns->warps[octave];
        float reach_m = 0.115F * grid.cell_m * band_share(2 * grid.cell_m, texel_m);
        for (int i = 0; i < count && reach_m > 0; i++) {
            warp(&grid, reach_m, &hills[i]);
        }
    }
}

LANE_KERNEL void raise_batch(const land_patterns *patterns, float texel_m, hillside *hills,
                             int count, float *vigour) {
    sloped fields[LAND_BATCH / LANES][LAND_FIELDS];
    float shares[LAND_FIELDS];
    for (int field = 0; field < LAND_FIELDS; field++) {
        lattice grid = patterns->fields[field];
        shares[field] = band_share(grid.cell_m, texel_m);
        for (int i = 0; i < count; i++) {
            fields[i][field] = noise(&grid, hills[i].x, hills[i].z);
        }
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        store(vigour + i * LANES, raise_ranges(fields[i], shares, &hills[i]));
    }
}

LANE_KERNEL void erode_batch(const land_patterns *patterns, float texel_m, hillside *hills,
                             int count) {
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        lattice grid = patterns->gullies[octave];
        float share = band_share(grid.cell_m, texel_m);
        if (share == 0) {
            return;
        }
        for (int i = 0; i < count && octave > 0; i++) {
            aim_gullies(&hills[i], hills[i].dx, hills[i].dz, hills[i].depth * 2.0F);
        }
        phasor phases[LAND_BATCH / LANES];
        for (int i = 0; i < count; i++) {
            phases[i] = wave(&grid, hills[i].x, hills[i].z, hills[i].across_x, hills[i].across_z);
        }
        // Creases are rounded over about a texel of level 0, which would else string them as beads.
        float rounding = 0.02F + 40 / grid.cell_m;
        // At full depth, the first octave would cut a range into a row of equal tents.
        float scale_m = grid.cell_m * share * (octave == 0 ? 0.72F : 1);
        for (int i = 0; i < count; i++) {
            cut_gullies(phases[i], rounding, scale_m, &hills[i]);
        }
    }
}

LANE_KERNEL void shape_land(const land_patterns *patterns, float texel_m, land_batch *batch) {
    hillside hills[LAND_BATCH / LANES];
    int count = (batch->count + LANES - 1) / LANES;
    for (ptrdiff_t i = 0; i < count; i++) {
        hills[i].x = load_uints(batch->x + i * LANES);
        hills[i].z = load_uints(batch->z + i * LANES);
        hills[i].crags_m = splat(0);
    }
    warp_batch(patterns, texel_m, hills, count);
    raise_batch(patterns, texel_m, hills, count, batch->vigour);
    erode_batch(patterns, texel_m, hills, count);
    for (ptrdiff_t i = 0; i < count; i++) {
        store(batch->heights_m + i * LANES, hills[i].height_m);
    }
}
