// A surface as three texels of RGBA8. The first two are laid out like the material cache.

#include "shading/surface.glsl"

const float MOST_CLEAR_M = 16.0, MOST_DETAIL = 2.0, MOST_GLOW = 16.0;

mat3x4 encode_ground(surface own) {
    return mat3x4(vec4(sqrt(own.albedo), own.kind), vec4(0.5 + 0.5 * own.normal.xz, own.visibility),
                  vec4(0.5 + 0.5 * own.facet.xz, own.detail / MOST_DETAIL, 0.0));
}

// Also for stones, buildings and props.
mat3x4 encode_plant(surface own) {
    return mat3x4(vec4(sqrt(own.albedo), own.occlusion), vec4(0.5 + 0.5 * own.normal.xz, own.visibility),
                  vec4(0.5 + 0.5 * own.normal.y, own.leafy, sqrt(own.glow / MOST_GLOW),
                       sqrt(own.clear_m / MOST_CLEAR_M)));
}

surface decode_surface(mat3x4 texels) {
    surface own =
        plain_surface(texels[0].rgb * texels[0].rgb, unpack_normal(texels[1].xy), texels[1].zw);
    bool is_plant = texels[2].w > 0.0;
    own.kind = texels[0].a;
    own.facet = unpack_normal(texels[2].xy);
    own.detail = is_plant ? 0.0 : MOST_DETAIL * texels[2].z;
    own.glow = is_plant ? MOST_GLOW * texels[2].z * texels[2].z : 0.0;
    own.occlusion = is_plant ? texels[0].a : 0.0;
    own.normal.y = is_plant ? 2.0 * texels[2].x - 1.0 : own.normal.y;
    own.leafy = is_plant ? texels[2].y : 0.0;
    own.clear_m = MOST_CLEAR_M * texels[2].w * texels[2].w;
    return own;
}

#if !defined(VERTEX) && !defined(SOFTWARE) && !defined(READS_GBUFFER)
layout(location = 0) out vec4 o_albedo;
layout(location = 1) out vec4 o_normal;
layout(location = 2) out vec4 o_facet;

void write_gbuffer(mat3x4 texels) {
    o_albedo = texels[0];
    o_normal = texels[1];
    o_facet = texels[2];
}
#endif
