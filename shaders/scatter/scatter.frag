// Leaves overlap many times, so all but the texture is done for each vertex.

#include "shading/output.glsl"

uniform sampler2D u_pattern; // see renderer/scatter/atlas.h

in vec2 v_uv;
in vec4 v_gain; // w: 1 for grass that is not near
flat in vec4 v_black; // w: the least alpha
out vec4 o_colour;

void main() {
    vec4 texel = texture(u_pattern, v_uv);
    if (texel.a < 0.42) {
        discard;
    }
    // A cut-out's edge flickers by as much as it differs from what is behind. Grass is seen against
    // the ground, so its edges fade to the grey that the tint turns into the ground's colour.
    float faded = 0.6 * v_gain.w * clamp(1.84 - 2.0 * texel.a, 0.0, 1.0);
    vec3 colour = mix(texel.rgb * (1.0 / texel.a), vec3(0.5), faded);
    o_colour = vec4(to_output(v_black.rgb + v_gain.rgb * colour),
                    clamp(5.0 * texel.a - 1.85, v_black.w, 1.0));
}
