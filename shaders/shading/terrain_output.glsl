// The end of the terrain's fragment shaders. A GPU fills the G-buffer, and lights each pixel once.
// A software rasteriser cannot afford a second pass, and lights the ground here.

#include "shading/forward_light.glsl"
#include "shading/gbuffer.glsl"
#include "shading/ground_detail.glsl"
#include "shading/lod.glsl"
#include "shading/output.glsl"
#include "shading/paint.glsl"
#include "shading/terrain_varyings.glsl"
#include "shading/wet_ground.glsl"

#ifdef SOFTWARE
out vec4 o_colour;
#endif

void write_ground(surface own) {
    vec3 position_m = v_position.xyz;
    own.facet = normalize(cross(dFdx(position_m), dFdy(position_m)));
#ifdef COVER
    own.detail *= add_paint(position_m, next_share(), own.albedo, own.normal);
#endif
#ifdef SOFTWARE
    incident light = light_at_pixel(position_m);
    light.glow += reflect_from_water(own, position_m, light);
#ifdef DETAIL
    add_detail(own, position_m, dFdy(position_m));
#endif
    o_colour = to_target(own.albedo * irradiance(own, position_m, light) + light.glow, v_covered);
#else
    write_gbuffer(encode_ground(own));
#endif
    cut_holes();
}
