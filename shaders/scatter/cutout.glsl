uniform sampler2D u_atlas; // see renderer/scatter/atlas.h

in vec2 v_uv;

vec4 cutout_texel() {
    vec4 texel = texture(u_atlas, v_uv);
    if (texel.a < 0.42) {
        discard;
    }
    return texel;
}
