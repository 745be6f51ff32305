// A plain block, with rows of windows to give it a scale.

#include "shading/gbuffer.glsl"
#include "shading/irradiance.glsl"
#include "shading/output.glsl"

in vec3 v_position_m, v_normal, v_albedo;
in vec2 v_wall, v_visibility;
#ifdef SOFTWARE
in vec3 v_key, v_sky_light, v_glow;
out vec4 o_colour;
#endif

void main() {
    vec2 bays = vec2(v_wall.x, v_wall.y / 2.8);
    vec2 blur = fwidth(bays) + 1e-3;
    vec2 pane = clamp((vec2(0.22, 0.2) - abs(fract(bays) - 0.5)) / blur + 0.5, 0.0, 1.0);
    float window = mix(pane.x * pane.y, 0.18, smoothstep(0.2, 0.5, max(blur.x, blur.y)));
    vec3 albedo = mix(v_albedo, vec3(0.03, 0.04, 0.05), window * step(v_normal.y, 0.5));
    surface own = plain_surface(albedo, v_normal, v_visibility);
    own.clear_m = 0.5;
#ifdef SOFTWARE
    incident light = incident(v_key, v_sky_light, v_glow, scarp_along_key(v_position_m));
    o_colour = to_target(albedo * irradiance(own, v_position_m, light) + v_glow, 1.0);
#else
    write_gbuffer(encode_plant(own));
#endif
}
