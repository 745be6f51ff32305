// A building's walls and roof. See building_vertex in renderer/base/land_cover.h.

#include "gl/object_transform.glsl"

#include "shading/gbuffer.glsl"
#include "shading/irradiance.glsl"
#include "shading/look_block.h"

layout(location = 0) in vec3 a_place_m;
layout(location = 1) in vec2 a_wall; // storeys below the roof, and metres from the wall's middle
layout(location = 2) in vec4 a_normal_tint;

uniform vec3 u_centre_m; // where the places count from
uniform float u_is_caster; // a shadow map lies on the flat map

out vec3 v_position_m, v_normal, v_albedo;
out vec2 v_wall, v_visibility;
#ifdef SOFTWARE
out vec3 v_key, v_sky_light, v_glow;
#endif

void main() {
    v_position_m = a_place_m + u_centre_m;
    gl_Position = u_to_clip * vec4(u_is_caster > 0.0 ? v_position_m : scarp_drawn(v_position_m), 1.0);
    v_normal = normalize(a_normal_tint.xyz);
    v_wall = a_wall;
    vec2 random = fract(a_normal_tint.w * vec2(7.3, 19.7));
    vec3 wall = mix(vec3(0.3, 0.27, 0.21), vec3(0.58, 0.56, 0.48), random.x);
    vec3 roof = mix(vec3(0.085, 0.085, 0.095), vec3(0.2, 0.125, 0.09), random.y * random.y);
    v_albedo = v_normal.y > 0.5 ? roof : wall;
    // A wall's foot is underground, so it takes the light of its top.
    v_visibility = scarp_terrain_visibility(v_position_m + vec3(0.0, 3.0 * a_wall.x, 0.0));
    
#ifdef SOFTWARE
    incident light = incident_at(v_position_m, scarp_air_before(v_position_m));
    v_key = light.key;
    v_sky_light = light.sky;
    v_glow = light.glow;
#endif
}
