// Anisotropic filtering by hand, as llvmpipe's own is very slow: taps along the pixel's footprint.

vec4 taps_along(sampler2D level, vec2 place, int count) {
    vec2 along = dFdy(place) * (1.2 / float(count));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        sum += textureLod(level, place + along * (float(i) - 0.5 * float(count - 1)), 0.0);
    }
    return sum / float(count);
}
