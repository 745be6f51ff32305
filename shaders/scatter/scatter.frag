// Leaves overlap many times, so all but the texture is done for each vertex.

#include "shading/output.glsl"

uniform sampler2D u_pattern; // see renderer/scatter/atlas.h

in vec2 v_uv;
in vec3 v_gain;
flat in vec4 v_black; // w: the least alpha
out vec4 o_colour;

void main() {
    vec4 texel = texture(u_pattern, v_uv);
    if (texel.a < 0.42) {
        discard;
    }
    o_colour = vec4(to_output(v_black.rgb + v_gain * texel.rgb * (1.0 / texel.a)),
                    clamp(5.0 * texel.a - 1.85, v_black.w, 1.0));
}
