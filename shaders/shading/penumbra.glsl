// How much of the sun shows at a height, given the tops of the full (x) and the partial (y) shadow.
float scarp_penumbra(vec2 tops_m, float height_m, float blur_m) {
    float shown = (height_m - tops_m.x + blur_m) / (max(tops_m.y - tops_m.x, 0.0) + 2.0 * blur_m);
    return smoothstep(0.0, 1.0, shown);
}
