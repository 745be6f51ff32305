// One of a quad's corners, from -1 to 1, for each of its six vertices.
vec2 quad_corner(int vertex) {
    return vec2((ivec2(0x16, 0x34) >> vertex % 6) & 1) * 2.0 - 1.0;
}
