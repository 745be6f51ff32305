// Packs two values of a grain pattern at two sizes: red and green at half the size of blue and
// alpha. One fetch can then fade from any power of two to the next, at any distance.

uniform sampler2D u_pattern;
uniform int u_kind; // 0: brightness of turf and stones; 1: slope of stones; 2: cliff, and its slope

in vec2 v_screen;
out vec4 o_grain;

vec2 values(vec2 place) {
    vec4 here = texture(u_pattern, place);
    vec4 east = textureOffset(u_pattern, place, ivec2(1, 0)) - here;
    vec4 south = textureOffset(u_pattern, place, ivec2(0, 1)) - here;
    return u_kind == 0   ? here.xy
           : u_kind == 1 ? 7.0 * vec2(east.z, south.z)
                         : vec2(here.w, 2.5 * south.w);
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    o_grain = 0.5 + vec4(values(2.0 * place), values(place));
}
