// A forest's canopy, past where trees are drawn. The crowns hang under the terrain's surface in
// rows that are fixed to the world, and each pixel's ray is traced through the first few of them.

#include "gl/random.glsl"

const float CROWN_SPACING_M = 8.0;
const int CANOPY_ROWS = 5;

// How much of the ground is seen as crowns, by its kind of detail and its darkness.
float canopy_share(float kind, vec3 albedo) {
    return (1.0 - smoothstep(0.25, 0.31, kind)) * (1.0 - smoothstep(0.07, 0.12, albedo.r));
}

// `whole_m` is a multiple of 64 m, and `rest_m` the rest of the position. `ray_m` is from the eye.
// Gives the crowns' brightness, which is about 1 on average, and how far they lean to the light.
vec2 trace_canopy(vec2 whole_m, vec2 rest_m, vec3 ray_m, vec3 facet, vec3 toward_key,
                  float pixel_m) {
    // The rows run across whichever axis the ray is nearer to, which becomes y.
    bool is_eastward = abs(ray_m.x) > abs(ray_m.z);
    vec2 heading = normalize(is_eastward ? ray_m.zx : ray_m.xz);
    vec2 key = is_eastward ? toward_key.zx : toward_key.xz;
    vec2 from = (is_eastward ? rest_m.yx : rest_m) / CROWN_SPACING_M;
    ivec2 whole = ivec2((is_eastward ? whole_m.yx : whole_m) / CROWN_SPACING_M);
    // How far the ray sinks under the surface from one row to the next, in spacings. A grazing one
    // skips rows, which would hide each other anyway.
    float sink = abs(dot(ray_m, facet) / (facet.y * max(abs(ray_m.x), abs(ray_m.z))));
    sink = clamp(sink, 0.03, 0.9);
    float stride = sign(heading.y) * exp2(max(ceil(log2(0.24 / sink)), 0.0));
    float blur = pixel_m / CROWN_SPACING_M;
    float sunward = key.x * heading.y - key.y * heading.x;

    vec2 sum = vec2(0.0);
    float open = 1.0;
    float row = ceil(from.y / stride) * stride;
    for (int i = 0; i < CANOPY_ROWS; i++, row += stride) {
        int number = (whole.y + int(row)) & 65535;
        float shift = float((number * number * 40503 >> 7) & 255) / 256.0;
        float across = from.x + (row - from.y) * heading.x / heading.y + shift;
        vec4 tree = random4(ivec2((whole.x + int(floor(across))) & 65535, number), 5);
        float depth = abs(row - from.y) * sink;
        float down = depth - 1.1 * tree.x * tree.x;
        float radius =
            (0.32 + 0.18 * tree.y) * sqrt(clamp(down / (0.3 + 0.9 * tree.z * tree.z), 0.0, 1.0));
        float side = fract(across) - 0.5 - (tree.w - 0.5) * (0.36 - 0.36 * tree.y);
        float hides = open * clamp((radius - abs(side)) / blur + 0.5, 0.0, 1.0) *
                      clamp(down / blur + 0.5, 0.0, 1.0);
        float lit = (1.5 + 0.9 * fract(7.0 * tree.w)) * exp2(-0.6 * depth - 1.1 * max(down, 0.0));
        sum +=
            hides * vec2(lit, sign(heading.y) * sunward * clamp(side / (radius + blur), -1.0, 1.0));
        open -= hides;
    }
    return vec2(sum.x + 0.4 * open, sum.y);
}
