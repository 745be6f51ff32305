// What fires, plants and stones share. Exaggeration moves an object's foot, and leaves its shape.

uniform mat4 u_to_clip;
uniform vec3 u_stretch; // from true metres to those that are shown

vec4 shown_to_clip(vec3 shown_m) {
    return u_to_clip * vec4(shown_m / u_stretch, 1.0);
}

// Like a sine that repeats at whole numbers, and far cheaper in software.
vec3 wave(vec3 turns) {
    vec3 t = 1.0 - 2.0 * fract(turns);
    return 4.0 * t * (1.0 - abs(t));
}

// One of a quad's corners, from -1 to 1, for each of its six vertices.
vec2 quad_corner(int vertex) {
    return vec2((ivec2(0x16, 0x34) >> vertex % 6) & 1) * 2.0 - 1.0;
}
