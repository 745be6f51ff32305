// The incident light for a pass that lights its own pixels. The vertex shader calls pass_light_on()
// once it has set the position, and the fragment shader calls light_at_pixel().

#include "software/constants.glsl"
#include "shading/aerial_volume.glsl"
#include "shading/irradiance.glsl"

#ifdef SOFTWARE
#include "software/vertex_light.glsl"
#else
VARYING vec3 v_drawn_m;
VARYING vec3 v_in_picture; // in xy over z

#ifdef VERTEX
void pass_light_on(vec3 position_m) {
    v_drawn_m = scarp_drawn(position_m);
    v_in_picture = vec3(gl_Position.xy * u_to_picture.xy + gl_Position.w * u_to_picture.zw, gl_Position.w);
}
#else
incident light_at_pixel(vec3 position_m) {
    return incident_at(position_m, air_in_volume(position_m, v_drawn_m, v_in_picture.xy / v_in_picture.z));
}
#endif
#endif
