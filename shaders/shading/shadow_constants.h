// The layout of the shadow maps. Both shadow_maps.glsl and shadow_maps.c include this.
//
// One depth texture has four square tiles: three cascades, and then the six faces of a cube around
// a fire, in three columns and two rows.

// A cascade serves a sphere around the eye. This is its radius, in widths of the texture. The rest
// of the tile lets the eye move before the cascade has to follow.
#define SCARP_CASCADE_REACH 0.2F

// A cube face's width and height, in widths of the texture, and the share of it that spans 90
// degrees.
#define SCARP_FACE_WIDTH 0.15625F
#define SCARP_FACE_FILL 0.97F

// Nothing that is nearer to a fire than this casts its shadow.
#define SCARP_FIRE_NEAR_M 0.15F
