// A software rasteriser's side of forward_light.glsl. Its triangles are large, so the incident
// light is worked out at their corners.

VARYING vec3 v_key, v_sky_light, v_glow, v_along_key;

#ifdef VERTEX
void pass_light_on(vec3 position_m) {
    incident light = incident_at(position_m, scarp_air_before(position_m));
    v_key = light.key;
    v_sky_light = light.sky;
    v_glow = light.glow;
    v_along_key = light.along_key;
    pass_constants_on();
}
#else
incident light_at_pixel(vec3 position_m) {
    return incident(v_key, v_sky_light, v_glow, v_along_key);
}
#endif
