// The distance that LOD ranges are measured in: see lod_metric in renderer/mesh/lod_ranges.h.

float lod_distance_m(vec4 metric[2], vec3 position_m) {
    vec3 scaled_m = (position_m - metric[0].xyz) * vec3(metric[0].w, metric[1].xy);
    return length(scaled_m) - dot(scaled_m.xz, metric[1].zw);
}
