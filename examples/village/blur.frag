// Four bilinear taps, which cover 4 x 4 texels.

uniform sampler2D u_light;

in vec2 v_uv;
out vec4 o_colour;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(u_light, 0));
    vec2 across = vec2(texel.x, -texel.y);
    o_colour = 0.25 * (texture(u_light, v_uv + texel) + texture(u_light, v_uv - texel) +
                       texture(u_light, v_uv + across) + texture(u_light, v_uv - across));
}
