// A vertex of an instanced patch gets its height from the wrapping textures. See
// renderer/mesh/ for the lattice, and for why patches meet without a crack.

// xy: cells along the patch's two sides. zw: from there to an end of the parent's edge that the
// vertex splits, or zero if the parent has the vertex too.
layout(location = 0) in ivec4 a_vertex;
layout(location = 1) in ivec4 a_patch; // xy: its corner on the lattice; zw: one cell
layout(location = 2) in float a_morph;

uniform sampler2D u_patch_heights, u_next_patch_heights;

ivec2 on_lattice(ivec2 cells) {
    return cells.x * a_patch.zw + cells.y * ivec2(a_patch.w, -a_patch.z);
}

// Returns the height relative to the larger part of the eye's, and 1 where there is no data.
vec2 morphed_height(sampler2D heights, ivec4 window, ivec4 level, ivec2 at, ivec2 to_end) {
    vec4 found_m = vec4(window_fetch(heights, window, (at >> level.z) + level.xy).x,
                        window_fetch(heights, window, (at - to_end >> level.z) + level.xy).x,
                        window_fetch(heights, window, (at + to_end >> level.z) + level.xy).x, 0.0);
    bvec4 is_void = are_no_data(found_m);
    found_m.x = is_void.x ? 0.0 : found_m.x;
    precise vec3 y_m = found_m.xyz - u_patch_eye_y_m.x;
    precise float sag_m = any(is_void) ? 0.0 : fma(0.5, y_m.y + y_m.z, -y_m.x);
    precise float morphed_m = fma(1.0 - a_morph, sag_m, y_m.x);
    return vec2(morphed_m, is_void.x);
}

vec4 mesh_vertex() {
    ivec2 at = a_patch.xy + on_lattice(a_vertex.xy);
    ivec2 to_end = on_lattice(a_vertex.zw);
    vec2 xz_m = (vec2(at - u_patch_eye) - u_patch_units.xy) * u_patch_units.zw;
    vec2 height = morphed_height(u_patch_heights, u_patch_levels[0], u_patch_levels[2], at, to_end);

    float distance_m = lod_distance_m(u_patch_metric, xz_m.xxy);
    float blend = max(u_patch_blend.x * distance_m + u_patch_blend.y, u_patch_blend.z);
    if (blend > 0.0) {
        vec2 next =
            morphed_height(u_next_patch_heights, u_patch_levels[1], u_patch_levels[3], at, to_end);
        height = blend >= 1.0 ? next : height + blend * (next - height);
    }
    vec3 position_m = vec3(xz_m.x, height.x - u_patch_eye_y_m.y, xz_m.y);
    clip_to_drawn(position_m);
    // This clips a triangle to a sliver far thinner than a pixel.
    gl_ClipDistance[0] = height.y > 0.0 ? -1e30 : gl_ClipDistance[0];
    return vec4(position_m, 1.0);
}
