// What every program agrees on: texture units, uniform block bindings and feature switches.
#pragma once

/// A sampler has the same unit in every program. Those that no program uses together share one.
/// Unit 0 is for making and filling textures.
typedef enum texture_unit {
    UNIT_PATCH_HEIGHTS = 1,
    UNIT_NEXT_PATCH_HEIGHTS,
    UNIT_GROUND,
    UNIT_NEXT_GROUND,
    UNIT_LIGHT,
    UNIT_NEXT_LIGHT,
    UNIT_IMAGE,
    UNIT_NEXT_IMAGE,
    UNIT_NOISE,
    UNIT_DETAIL,
    UNIT_SKY,
    UNIT_PANORAMA,
    UNIT_HAZE,
    UNIT_NEAR_SHADOW,
    UNIT_FAR_SHADOW,
    UNIT_CONTROL = 44, ///< Far from those that a caller has for itself. GL 4.1 has 80.
    UNIT_NEXT_CONTROL,
    UNIT_PAINTS,
    UNIT_SHADOW_ATLAS,
    UNIT_LAND,
    UNIT_NEXT_LAND,
    UNIT_CLOUD_MAP,

    UNIT_COUNT,

    UNIT_HEIGHTS = UNIT_IMAGE,
    UNIT_NEXT_HEIGHTS = UNIT_NEXT_IMAGE,
    UNIT_VOLUME = UNIT_PATCH_HEIGHTS,
    UNIT_OWN = UNIT_NEXT_PATCH_HEIGHTS, ///< For whatever else a pass without the mesh reads.
    UNIT_DEPTH = UNIT_NEXT_LIGHT,
} texture_unit;

/// By how often they change. Each is declared once for C and GLSL, in a *_block.h of shaders/.
typedef enum uniform_block {
    BLOCK_SCENE, ///< The light, which a caller's shaders read too.
    BLOCK_LOOK,
    BLOCK_VIEW,
    BLOCK_BATCH,
    BLOCK_BAKE,
    BLOCK_COUNT,
} uniform_block;

/// All but the public one are far from a caller's own bindings. GL 4.1 has at least 36.
static inline unsigned block_binding(uniform_block block) {
    return block == BLOCK_SCENE ? 0 : 31 + (unsigned)block;
}

/// Each becomes a #define of its name without `WITH_`. Where a shader has a feature that a frame
/// may not need, a uniform branch skips it.
enum {
    WITH_SOFTWARE = 1 << 0,
    WITH_LINEAR = 1 << 1,  ///< The target may take linear light,
    WITH_DISPLAY = 1 << 2, ///< or sRGB.
    WITH_ROUND = 1 << 3,
    WITH_BLEND = 1 << 4,
    WITH_IMAGERY = 1 << 5,
    WITH_COVER = 1 << 6,
    WITH_HOLES = 1 << 7,
    WITH_DETAIL = 1 << 8,
    WITH_CANOPY = 1 << 9,
    WITH_BILLBOARDS = 1 << 10,
    WITH_SUN_SHADOW = 1 << 11,
    WITH_FIRE_SHADOW = 1 << 12,
    WITH_FIRE = 1 << 13,
    WITH_CLOUDS = 1 << 14,
    WITH_NIGHT = 1 << 15,
    WITH_DISC = 1 << 16,
    WITH_LAKE = 1 << 17,
    WITH_FINE = 1 << 18,
    WITH_TONE_MAP = 1 << 19,
    WITH_LAND = 1 << 20,
};
