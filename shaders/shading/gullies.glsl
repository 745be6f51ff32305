// Ribs and gullies that run down the fall line, as bumps. Each octave is a phasor noise (Tricard et
// al. 2019) across the slope that the coarser ones have left, so that they branch.

#include "gl/random.glsl"

// The cosine and sine of the phase of stripes that are 1 apart along `across`.
vec2 phasor(vec2 place, vec2 across, int period) {
    vec2 cell = floor(place);
    vec2 ease = smoothstep(0.0, 1.0, place - cell);
    vec2 sum = vec2(1e-6);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1);
        vec4 random = random4(ivec2(cell + corner) & (period - 1), 6);
        float phase =
            6.2831853 * (dot(place - cell - corner, across) * (0.6 + 0.7 * random.y) + random.x);
        vec2 weights = mix(1.0 - ease, ease, corner);
        sum += weights.x * weights.y * (0.3 + random.z) * vec2(cos(phase), sin(phase));
    }
    return sum * inversesqrt(dot(sum, sum) + 0.12);
}

// Adds the octaves from eight texels down to a quarter of one to `rise`, as far as a pixel resolves
// them. Returns how far they raise the place, from about -1 in a gully to 1 on a rib.
float add_gullies(vec2 world_m, float texel_m, float pixel_m, float amount, inout vec2 rise) {
    float octave = log2(texel_m);
    float width_m = exp2(floor(octave) + 3.0);
    float depth = amount * smoothstep(0.15, 0.8, length(rise));
    vec2 fall = rise;
    float raised = 0.0;
    for (int i = 0; i < 6; i++, width_m *= 0.5) {
        float weight = depth * smoothstep(2.0, 5.0, width_m / pixel_m) *
                       (i == 0 ? fract(octave) : i == 5 ? 1.0 - fract(octave) : 1.0);
        // The heights have some of the widest, and the narrowest are shallow.
        float size = width_m / texel_m;
        weight *= min(sqrt(size), 1.0) / (1.0 + 0.02 * size * size);
        vec2 across = normalize(vec2(fall.y, 1e-6 - fall.x));
        vec2 wave = phasor(world_m / width_m, across, int(131072.0 / width_m));
        // Flanks are straight, and meet in a sharp crest.
        float flank = clamp(wave.y * 0.15 * width_m / pixel_m, -1.0, 1.0) * (0.75 + 0.25 * wave.x);
        rise -= across * (0.42 * weight * flank);
        fall -= across * (0.7 * weight * flank);
        raised += weight * wave.x * sqrt(0.12 * size);
    }
    return raised;
}
