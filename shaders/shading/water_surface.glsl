// How a water surface reflects.

// Schlick's approximation.
float water_fresnel(float cosine) {
    float graze = 1.0 - clamp(cosine, 0.0, 1.0);
    return 0.025 + 0.85 * graze * graze * graze * graze * graze;
}

// A microfacet highlight. `rough` is the variance of a pixel's slopes.
float specular(vec3 normal, vec3 to_eye, vec3 to_light, float rough) {
    vec3 halfway = normalize(to_eye + to_light);
    float facing = max(dot(normal, halfway), 0.0);
    float spread = 1.0 + (1.0 - facing * facing) / (3.0 * rough);
    return water_fresnel(dot(halfway, to_eye)) * 0.11 /
           (rough * spread * spread * spread * max(to_eye.y, 0.25));
}
