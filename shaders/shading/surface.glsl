// What the ground or a plant is like at a pixel, before it is lit.

struct surface {
    vec3 albedo, normal;
    vec2 visibility; // the shares of sun and of sky that the terrain leaves it
    vec3 facet;      // the normal of the mesh's triangle, which has no bumps
    float kind;      // of detail: see ground.glsl
    float detail;    // how much of that it gets
    float bump;      // turns it toward the key light
    float leafy;     // 1 for foliage, which lets light through
    float clear_m;   // shadow maps are read this much nearer to the light; 0 only for the ground
    float glow;      // light of its own, as if this much fell on it
    float occlusion; // the share of daylight that a model keeps from itself
};

surface plain_surface(vec3 albedo, vec3 normal, vec2 visibility) {
    return surface(albedo, normal, visibility, normal, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
}

// For one that points upward.
vec3 unpack_normal(vec2 packed_xz) {
    vec2 level = 2.0 * packed_xz - 1.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}
