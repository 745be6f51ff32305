// Lays the paint layers over the ground.

#include "gl/window.glsl"
#include "mesh/control_map.glsl"

#ifdef COVER
uniform sampler2DArray u_paints;  // each paint's albedo, and then its normals
uniform vec3 u_paint_mappings[8]; // the eye's place in a layer's tile, and tiles for each metre

const vec4 LOW_LAYERS = vec4(0, 1, 2, 3), HIGH_LAYERS = vec4(4, 5, 6, 7);

mat2x4 only(float layer) {
    return mat2x4(vec4(equal(vec4(layer), LOW_LAYERS)), vec4(equal(vec4(layer), HIGH_LAYERS)));
}

mat2x4 texel_shares(ivec2 stored, float weight) {
    vec4 texel = texelFetch(u_control, stored, 0);
    ivec2 bytes = ivec2(texel.rb * 255.0 + 0.5);
    float second = float(bytes.y & 15) / 15.0;
    weight *= texel.g;
    return only(float(bytes.x & 15)) * (weight - weight * second) +
           only(float(bytes.x >> 4)) * (weight * second);
}

// The shares of the eight layers. Their numbers cannot be filtered, so the shares are.
mat2x4 paint_shares() {
    ivec2 size = textureSize(u_control, 0);
    vec2 texel = fract(v_control_places.xy) * vec2(size) + 0.5;
    vec2 far = fract(texel), near = 1.0 - far;
    ivec2 high = wrap_once(ivec2(texel), size);
    ivec2 low = wrap_once(high + size - 1, size);
    return texel_shares(low, near.x * near.y) + texel_shares(ivec2(high.x, low.y), far.x * near.y) +
           texel_shares(ivec2(low.x, high.y), near.x * far.y) + texel_shares(high, far.x * far.y);
}

float greatest(vec4 four) {
    return max(max(four.x, four.y), max(four.z, four.w));
}

// `position_m` is relative to the eye. Returns the share of the ground that shows through.
float add_paint(vec3 position_m, float next_share, inout vec3 albedo, inout vec3 normal) {
    vec2 across_m = dFdx(position_m.xz), along_m = dFdy(position_m.xz);
#ifdef SOFTWARE
    // With no anisotropic filtering, the mipmap is chosen between the two extents.
    across_m = along_m = vec2(sqrt(length(across_m) * length(along_m)), 0.0);
#endif
    mat2x4 shares = paint_shares();
    float own = dot(shares[0] + shares[1], vec4(1.0));
    float painted = own;
#ifdef BLEND
    // The next level says only how much paint there is, and this one which.
    painted = mix(own, textureLod(u_next_control, v_control_places.zw, 0.0).g, next_share);
    painted = min(painted, 4.0 * own);
#endif
    shares *= painted / max(own, 1e-6);
    albedo *= 1.0 - painted;

    // One turn for each layer that is there, as a software rasteriser runs both sides of a branch.
    vec3 size = vec3(textureSize(u_paints, 0));
    vec2 lean = vec2(0.0);
    float share = greatest(max(shares[0], shares[1]));
    if (share > 0.0) {
        do {
            float layer = greatest(max(LOW_LAYERS * step(share, shares[0]),
                                       HIGH_LAYERS * step(share, shares[1])));
            vec3 mapping = u_paint_mappings[int(layer)];
            vec3 at = vec3(mapping.xy + position_m.xz * mapping.z, min(2.0 * layer, size.z - 2.0));
            vec2 across = across_m * mapping.z, along = along_m * mapping.z;
            albedo += share * pow(textureGrad(u_paints, at, across, along).rgb, vec3(2.2));
            lean += share * (2.0 * textureGrad(u_paints, at + vec3(0, 0, 1), across, along).xy - 1.004);
            shares -= only(layer);
            share = greatest(max(shares[0], shares[1]));
        } while (share > 0.0);
    }
    normal = normalize(normal * sqrt(max(1.0 - dot(lean, lean), 0.01)) + vec3(lean.x, 0.0, -lean.y));
    return 1.0 - painted;
}
#endif
