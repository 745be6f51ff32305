// Lays the paint layers over the ground.

#include "mesh/control_map.glsl"

#ifdef COVER
uniform sampler2DArray u_paints;  // each paint's albedo, and then its normals
uniform vec3 u_paint_mappings[8]; // the eye's place in a layer's tile, and tiles for each metre

// The shares of the eight layers. Their numbers cannot be filtered, so that is done here.
mat2x4 paint_shares(sampler2D control, vec2 place) {
    mat2x4 shares = mat2x4(0.0);
    if (textureLod(control, place, 0.0).g == 0.0) {
        return shares;
    }
    vec2 size = vec2(textureSize(control, 0));
    vec2 texel = place * size - 0.5;
    vec2 far = fract(texel);
    vec2 corner = (floor(texel) + 1.0) / size;
    vec4 painted = textureGather(control, corner, 1) * vec4(1.0 - far.x, far.xx, 1.0 - far.x) *
                   vec4(far.yy, 1.0 - far.yy);
    ivec4 layers = ivec4(textureGather(control, corner, 0) * 255.0 + 0.5);
    vec4 second = vec4(ivec4(textureGather(control, corner, 2) * 255.0 + 0.5) & 15) / 15.0;
    for (int i = 0; i < 8; i++) {
        shares[i / 4][i % 4] = dot(painted, mix(vec4(equal(layers & 15, ivec4(i))),
                                                vec4(equal(layers >> 4, ivec4(i))), second));
    }
    return shares;
}

// `position_m` is relative to the eye. Returns the share of the ground that shows through.
float add_paint(vec3 position_m, float next_share, inout vec3 albedo, inout vec3 normal) {
    // The array is not filtered anisotropically, so its mipmap is chosen between the two extents.
    vec2 across_m = dFdx(position_m.xz), along_m = dFdy(position_m.xz);
    float pixel_m = sqrt(length(across_m) * length(along_m));
    mat2x4 shares = paint_shares(u_control, v_control_places.xy);
#ifdef BLEND
    shares += (paint_shares(u_next_control, v_control_places.zw) - shares) * next_share;
#endif
    float bare = 1.0 - dot(shares[0] + shares[1], vec4(1.0));
    if (bare > 0.999) {
        return 1.0;
    }
    vec3 size = vec3(textureSize(u_paints, 0));
    vec2 lean = vec2(0.0);
    albedo *= bare;
    for (int i = 0; i < 8; i++) {
        float share = shares[i / 4][i % 4];
        if (share > 0.0) {
            vec3 mapping = u_paint_mappings[i];
            vec3 at = vec3(mapping.xy + position_m.xz * mapping.z, min(float(2 * i), size.z - 2.0));
            float mipmap = log2(max(pixel_m * mapping.z * size.x, 1.0));
            albedo += share * pow(textureLod(u_paints, at, mipmap).rgb, vec3(2.2));
            lean += share * (2.0 * textureLod(u_paints, at + vec3(0, 0, 1), mipmap).xy - 1.004);
        }
    }
    normal = normalize(normal * sqrt(max(1.0 - dot(lean, lean), 0.01)) + vec3(lean.x, 0.0, -lean.y));
    return bare;
}
#endif
