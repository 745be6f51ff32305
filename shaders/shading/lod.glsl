// Where a point of the terrain or of water lies in the levels that shade it.

#include "gl/view_block.h"
#include "mesh/batch_block.h"
#include "mesh/lod_distance.glsl"

VARYING vec4 v_position; // metres from the eye; w: the next level's share, before clamping

// In the textures of the batch's level (xy) and of the next (zw). At a multisampled edge, a pixel's
// centre may be far off the triangle, where nothing was baked.
centroid VARYING vec4 v_places;

#ifdef VERTEX
vec4 lod_places(int first, vec3 position_m) {
    return vec4(position_m.xz * u_places[first].xy + u_places[first].zw,
                position_m.xz * u_places[first + 1].xy + u_places[first + 1].zw);
}

void pass_lod_on(vec3 position_m) {
    v_position = vec4(position_m, u_blends.x * lod_distance_m(u_lod_metric, position_m) + u_blends.y);
    v_places = lod_places(0, position_m);
}
#else
// Whether the batch gives way to the next level.
bool lod_blends() {
#if !defined(BLEND)
    return false;
#elif defined(SOFTWARE)
    return true;
#else
    return u_blends.x > 0.0;
#endif
}

float next_share() {
    return clamp(v_position.w, 0.0, 1.0);
}

vec4 lod_sample(sampler2D own, sampler2D next, vec4 places) {
    vec4 found = texture(own, places.xy);
    if (lod_blends()) {
        found = mix(found, texture(next, places.zw), next_share());
    }
    return found;
}
#endif
