// A game's model, both of whose sides show.

#include "scatter/solid.glsl"

in vec2 v_glow_occlusion;

void main() {
    // Raised out of the ground's own penumbra. For each pixel, as a wall's corners may be buried.
    vec2 visibility = scarp_terrain_visibility(v_position_m + vec3(0.0, 0.5, 0.0));
    surface own = plain_surface(v_albedo, normalize(gl_FrontFacing ? v_normal : -v_normal), visibility);
    own.glow = v_glow_occlusion.x;
    own.occlusion = v_glow_occlusion.y;
    // Shadow texels grow with distance.
    own.clear_m = min(0.04 + 0.004 * length(v_position_m), 2.0);
    write_solid(own);
}
