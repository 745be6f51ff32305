// Reading a layer from the level that suits a distance, which gives way to the next under BLEND.

uniform vec4 u_places[4]; // for each of the below, as level_mapping() gives them
uniform float u_exaggeration;
uniform vec4 u_blends;    // the next level's share as a line over distance: heights xy, imagery zw

const int OWN = 0, NEXT = 1, IMAGE = 2, NEXT_IMAGE = 3;

vec2 ring_place(int which, vec2 position_m) {
    return position_m * u_places[which].xy + u_places[which].zw;
}

// Distances are measured in the stretched space that is shown.
float shown_distance_m(vec3 position_m) {
    return length(position_m * vec3(1.0, u_exaggeration, 1.0));
}

float next_share(vec2 line, float distance_m) {
    return clamp(line.x * distance_m + line.y, 0.0, 1.0);
}

vec4 ring_read(sampler2D own, sampler2D next, vec2 position_m, float distance_m) {
    vec4 found = textureLod(own, ring_place(OWN, position_m), 0.0);
#ifdef BLEND
    found = mix(found, textureLod(next, ring_place(NEXT, position_m), 0.0),
                next_share(u_blends.xy, distance_m));
#endif
    return found;
}

vec3 unpack_normal(vec2 packed_xz) {
    vec2 level = 2.0 * packed_xz - 1.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}
