// What buildings and props share: both lie on the map, and are lit like plants.

#include "gl/view_block.h"
#include "shading/gbuffer.glsl"
#include "shading/irradiance.glsl"
#include "shading/output.glsl"

VARYING vec3 v_position_m, v_normal, v_albedo;
#ifdef SOFTWARE
VARYING vec3 v_key, v_sky_light, v_glow;
VARYING float v_clarity;
#endif

#ifdef VERTEX
uniform float u_is_caster; // a shadow map lies on the flat map

void place_solid(vec3 position_m) {
    v_position_m = position_m;
    gl_Position = u_to_clip * vec4(u_is_caster > 0.0 ? position_m : scarp_drawn(position_m), 1.0);
#ifdef SOFTWARE
    scarp_air air = scarp_air_before(position_m);
    incident light = incident_at(position_m, air);
    v_key = light.key;
    v_sky_light = light.sky;
    v_glow = light.glow;
    v_clarity = air.clarity.g;
#endif
}
#elif defined(SOFTWARE)
out vec4 o_colour;

void write_solid(surface own) {
    incident light = incident(v_key, v_sky_light, v_glow, scarp_along_key(v_position_m));
    vec3 sum = irradiance(own, v_position_m, light) + own.glow * v_clarity;
    o_colour = to_target(own.albedo * sum + v_glow, 1.0);
}
#else
void write_solid(surface own) {
    write_gbuffer(encode_plant(own));
}
#endif
