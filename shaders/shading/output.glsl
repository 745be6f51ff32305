// The last step of a pass that works in sRGB. A linear view undoes scarp_tone's curve, so that the
// caller's own scarp_display gives the same colour back.
vec3 to_output(vec3 shown) {
#ifdef SCARP_LINEAR
    shown = clamp(shown, 0.0, 1.04);
    vec3 a = 6.5 - 6.2 * shown;
    vec3 b = 0.47 - 1.6 * shown;
    return (sqrt(b * b + 0.24 * a * shown) - b) / (2.0 * a);
#else
    return shown;
#endif
}
