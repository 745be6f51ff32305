// A ground normal in two bytes: its x and z, with 0 stored exactly.

vec2 normal_encode(vec3 normal) {
    return normal.xz * (127.0 / 255.0) + 128.0 / 255.0;
}

vec3 normal_decode(vec2 stored) {
    vec2 xz = stored * (255.0 / 127.0) - 128.0 / 127.0;
    return vec3(xz.x, sqrt(max(1.0 - dot(xz, xz), 0.0)), xz.y);
}
