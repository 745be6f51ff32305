#include "scatter/cutout.glsl"
#include "scatter/scatter_varyings.glsl"
#include "shading/gbuffer.glsl"
#include "shading/output.glsl"

#ifdef SOFTWARE
out vec4 o_colour;
#endif

void main() {
    vec4 texel = cutout_texel();
    // A cut-out's edge flickers by as much as it differs from what is behind. Grass is seen against
    // the ground, so its edges fade to the grey that the tint turns into the ground's colour.
    float faded = 0.6 * v_far_grass * clamp(1.84 - 2.0 * texel.a, 0.0, 1.0);
    vec3 root = mix(texel.rgb * (1.0 / texel.a), vec3(0.5), faded);
#ifdef SOFTWARE
    o_colour = to_target(v_gain * root * root + v_glow, 1.0);
#else
    write_gbuffer(mat3x4(v_albedo * vec4(root, 0.0), v_normal, v_facet));
#endif
}
