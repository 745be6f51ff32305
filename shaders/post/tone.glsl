// The tone curve, from exposed linear light to sRGB.

const vec3 SCARP_LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

// After Hejl and Burgess-Dawson's fit to film, which takes in the sRGB encoding. In the `dark`, all
// loses its colour and turns blue, as it does to the eye, but for what a fire warms.
vec3 scarp_tone(vec3 light, float dark) {
    float grey = dot(light, SCARP_LUMINANCE);
    float rods = dark * clamp(1.0 - 170.0 * (light.r - 0.5 * light.g - 0.3 * light.b), 0.0, 1.0);
    light = max(mix(light, grey * vec3(0.6, 1.0, 1.9), rods), 0.0);
    return light * (6.5 * light + 0.47) / (light * (6.2 * light + 1.6) + 0.06);
}
