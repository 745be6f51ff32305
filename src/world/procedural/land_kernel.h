// The shape of the procedural world: broad landforms, and then gullies that cut into them.
#pragma once

#include "world/procedural/noise.h"

/// What one octave of gullies hands to the next.
typedef struct land_state {
    uints x, z;
    floats height_m, crags_m;
    floats dx, dz;             ///< The slope that water would follow.
    floats across_x, across_z; ///< The next gullies' direction, turned by a right angle.
    floats depth;              ///< Of the next gullies, as a share of their spacing.
    floats open;               ///< 1 on a flank; 0 on a crest or a stream bed, which stay whole.
    floats off_crest;          ///< The same for a range's crest, which only the first octave cuts.
    floats profile;            ///< From -1 in a stream bed to 1 on a crest.
} land_state;

LANE_INLINE dual dual_scale(dual a, float factor, float offset) {
    return (dual){a.value * factor + offset, a.dx * factor, a.dz * factor};
}

LANE_INLINE dual dual_add(dual a, dual b) {
    return (dual){a.value + b.value, a.dx + b.dx, a.dz + b.dz};
}

LANE_INLINE dual dual_multiply(dual a, dual b) {
    return (dual){a.value * b.value, a.dx * b.value + a.value * b.dx,
                  a.dz * b.value + a.value * b.dz};
}

/// The absolute value, with its crease rounded over `width`.
LANE_INLINE dual dual_smooth_abs(dual a, float width) {
    floats value = lane_sqrt(a.value * a.value + width * width);
    floats sign = a.value / value;
    return (dual){value, a.dx * sign, a.dz * sign};
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
LANE_INLINE dual dual_smoothstep(dual a, float from, float to) {
    float rate = 1 / (to - from);
    floats t = clamp((a.value - from) * rate, 0, 1);
    floats slope = t * (1.0F - t) * (6 * rate);
    return (dual){smoothstep(t), a.dx * slope, a.dz * slope};
}

/// The weight of an octave, against aliasing: 1 at four texels a wavelength, and 0 at two.
static inline float band_limit(float wavelength_m, float texel_m) {
    float share = wavelength_m / texel_m * 0.5F - 1;
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

/// Fades a pattern toward its `mean` as `share` falls to 0.
LANE_INLINE dual dual_fade(dual a, float mean, float share) {
    return dual_scale(a, share, mean * (1 - share));
}

/// Offsets the position by up to `reach_m`, so that crests and streams wander. The absolute
/// value of the same noise gives the crags that break the skyline.
LANE_INLINE void domain_warp(const lattice *grid, float reach_m, land_state *point) {
    lattice_cell cell = find_cell(grid, point->x, point->z);
    floats east_m = value_noise(cell, 0) * reach_m;
    floats south_m = value_noise(cell, 8) * reach_m;
    point->x += to_signed(east_m * (float)LAND_UNITS_PER_M);
    point->z += to_signed(south_m * (float)LAND_UNITS_PER_M);
    point->crags_m += 0.55F * reach_m - 0.65F * (lane_abs(east_m) + lane_abs(south_m));
}

/// Points the next gullies down a slope. Where it is gentler than `calm` they fade out,
/// as their direction turns fast there, and would squeeze them into fins.
LANE_INLINE void aim_gullies(land_state *point, floats dx, floats dz, floats calm) {
    floats per_slope = 1.0F / lane_sqrt(dx * dx + dz * dz + calm * calm);
    point->across_x = dz * per_slope;
    point->across_z = -dx * per_slope;
    floats steadiness = point->across_x * point->across_x + point->across_z * point->across_z;
    point->open *= lane_min(steadiness * steadiness * 1.6F, splat(1));
}

/// Ranges stand where one noise crosses zero, so they are long and joined, with basins between.
/// `fields` and `shares` are indexed by LAND_CONTINENT and its siblings. Returns the amplitude.
LANE_INLINE floats raise_ranges(const dual *fields, const float *shares, land_state *point) {
    dual summits = dual_fade(fields[LAND_SUMMITS], 0, shares[LAND_SUMMITS]);
    dual continent = dual_fade(fields[LAND_CONTINENT], 0, shares[LAND_CONTINENT]);
    dual highland = dual_fade(dual_smoothstep(fields[LAND_HIGHLAND], -0.33F, 0.22F), 0.6F,
                              shares[LAND_HIGHLAND]);
    dual uplift = dual_scale(dual_multiply(highland, dual_smoothstep(continent, -0.44F, -0.04F)),
                             0.97F, 0.03F);

    dual side = dual_add(fields[LAND_RANGES], dual_scale(summits, 0.2F, 0));
    dual from_crest = dual_smooth_abs(side, 0.007F);
    dual tent = dual_scale(from_crest, -1.2F, 0.5F);
    tent = dual_add(tent, dual_smooth_abs(tent, 0.05F));
    dual range = dual_multiply(dual_multiply(tent, dual_scale(tent, 0.75F, 0.25F)),
                               dual_scale(summits, 0.7F, 0.8F));
    range = dual_fade(range, 0.3F, shares[LAND_RANGES]);

    dual lowland = dual_add(dual_scale(continent, 520, -45), dual_scale(summits, 26, 0));
    dual height = dual_add(lowland, dual_multiply(uplift, dual_scale(range, 2850, 0)));
    point->dx = height.dx;
    point->dz = height.dz;

    // The first gullies run straight over the crest, and so carve it into peaks and passes.
    floats rise = lane_min(range.value, splat(0.66F));
    floats amplitude = uplift.value * (1.4F - 0.4F * uplift.value);
    point->height_m = height.value + point->crags_m * amplitude * rise * rise * 4.6F;
    point->depth = 0.115F * amplitude * lane_min(rise * (3.2F - 2.4F * rise) + 0.04F, splat(1));
    point->open = splat(1);
    aim_gullies(point, side.dx, side.dz, splat(7e-6F));
    point->off_crest = smoothstep(clamp(from_crest.value * 25.0F - 0.15F, 0, 1));
    point->profile = clamp(range.value * 2.0F - 1.1F, -1, 1);
    return amplitude;
}

/// Adds an octave of gullies and spurs. They tilt the slope, so the next octave branches off them.
LANE_INLINE void cut_gullies(phasor phase, float rounding, float scale_m, land_state *point) {
    // Dividing by |cos| + |sin| turns the wave into a triangle: straight flanks between creases.
    floats off_crease = lane_sqrt(phase.sine * phase.sine + rounding * rounding);
    floats per_size = 1.0F / (lane_abs(phase.cosine) + off_crease + 0.5F);
    point->profile = mix(point->profile, phase.cosine * per_size * (1.5F + rounding), point->open);
    point->height_m += point->profile * point->depth * scale_m;

    floats flank = clamp(phase.sine * per_size * (1 / (0.28F + 3 * rounding)), -1, 1);
    floats steepness = flank * point->depth * point->open * 3.5F;
    point->dx -= point->across_x * steepness;
    point->dz -= point->across_z * steepness;
    point->open = lane_min(point->open * 2.0F + 0.2F, splat(1)) * smoothstep(lane_abs(flank)) *
                  point->off_crest;
    point->off_crest = splat(1);
    point->depth *= 0.92F + 0.15F * point->profile; // Stream beds silt up, and crests stay rough.
}

// The steps below each run over the whole batch. Short loops let the processor pipeline the points.

LANE_KERNEL void warp_batch(const land_noise *patterns, float texel_m, land_state *points,
                            int count) {
    for (int octave = 0; octave < WARP_OCTAVES; octave++) {
        lattice grid = patterns->warps[octave];
        float reach_m = 0.115F * grid.cell_m * band_limit(2 * grid.cell_m, texel_m);
        for (int i = 0; i < count && reach_m > 0; i++) {
            domain_warp(&grid, reach_m, &points[i]);
        }
    }
}

LANE_KERNEL void raise_batch(const land_noise *patterns, float texel_m, land_state *points,
                             int count, float *amplitude) {
    dual fields[LAND_BATCH / LANES][LAND_FIELDS];
    float shares[LAND_FIELDS];
    for (int field = 0; field < LAND_FIELDS; field++) {
        lattice grid = patterns->fields[field];
        shares[field] = band_limit(grid.cell_m, texel_m);
        for (int i = 0; i < count; i++) {
            fields[i][field] = gradient_noise(&grid, points[i].x, points[i].z);
        }
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        store(amplitude + i * LANES, raise_ranges(fields[i], shares, &points[i]));
    }
}

LANE_KERNEL void erode_batch(const land_noise *patterns, float texel_m, land_state *points,
                             int count) {
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        lattice grid = patterns->gullies[octave];
        float share = band_limit(grid.cell_m, texel_m);
        if (share == 0) {
            return;
        }
        for (int i = 0; i < count && octave > 0; i++) {
            aim_gullies(&points[i], points[i].dx, points[i].dz, points[i].depth * 2.0F);
        }
        phasor phases[LAND_BATCH / LANES];
        for (int i = 0; i < count; i++) {
            phases[i] = phasor_noise(&grid, points[i].x, points[i].z, points[i].across_x,
                                     points[i].across_z);
        }
        // Creases are rounded over about a texel of level 0, or they would alias into rows of
        // bumps.
        float rounding = 0.02F + 40 / grid.cell_m;
        // At full depth, the first octave would cut a range into a row of equal tents.
        float scale_m = grid.cell_m * share * (octave == 0 ? 0.72F : 1);
        for (int i = 0; i < count; i++) {
            cut_gullies(phases[i], rounding, scale_m, &points[i]);
        }
    }
}

LANE_KERNEL void shape_land(const land_noise *patterns, float texel_m, land_batch *batch) {
    land_state points[LAND_BATCH / LANES];
    int count = (batch->count + LANES - 1) / LANES;
    for (ptrdiff_t i = 0; i < count; i++) {
        points[i].x = load_uints(batch->x + i * LANES);
        points[i].z = load_uints(batch->z + i * LANES);
        points[i].crags_m = splat(0);
    }
    warp_batch(patterns, texel_m, points, count);
    raise_batch(patterns, texel_m, points, count, batch->amplitude);
    erode_batch(patterns, texel_m, points, count);
    for (ptrdiff_t i = 0; i < count; i++) {
        store(batch->heights_m + i * LANES, points[i].height_m);
    }
}
