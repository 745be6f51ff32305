// A software rasteriser's side of forward_light.glsl. Its triangles are large, so the incident
// light is worked out at their corners.

VARYING vec3 v_key, v_sky_light, v_glow, v_along_key;
#ifdef CLOUDS
VARYING vec4 v_cloud_over; // Far triangles are larger than the clouds' shadows.
#endif

#ifdef VERTEX
void pass_light_on(vec3 position_m) {
    incident light = incident_at(position_m, scarp_air_before(position_m));
    v_key = light.key;
    v_sky_light = light.sky;
    v_glow = light.glow;
    v_along_key = light.along_key;
    #ifdef CLOUDS
    v_cloud_over = scarp_cloud_over(position_m);
#endif
    pass_constants_on();
}
#else
incident light_at_pixel(vec3 position_m) {
    vec3 key = v_key;
#ifdef CLOUDS
    key *= scarp_cloud_sunlight(v_cloud_over);
#endif
    return incident(key, v_sky_light, v_glow, v_along_key);
}
#endif
