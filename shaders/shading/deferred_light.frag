// Adds detail, light and haze to the G-buffer, once for each pixel.

#define READS_GBUFFER
#include "gl/depth.glsl"
#include "shading/aerial_volume.glsl"
#include "shading/gbuffer.glsl"
#include "shading/ground_detail.glsl"
#include "shading/wet_ground.glsl"

uniform sampler2D u_albedos, u_normals, u_facets;
uniform float u_orthographic_far_m; // 0 in perspective

in vec2 v_screen, v_in_picture, v_map_ray;
in vec3 v_origin_m, v_ray, v_ray_along_key;
out vec4 o_light;

void main() {
    vec3 ray = vec3(v_map_ray.x, v_ray.y, v_map_ray.y);
    vec3 origin_step_m = dFdy(v_origin_m);
    vec3 ray_step = dFdy(ray);
    ivec2 pixel = ivec2((0.5 + 0.5 * v_screen) * vec2(textureSize(u_depth, 0)));
    float stored = texelFetch(u_depth, pixel, 0).x;
    if (stored == 0.0) {
        discard;
    }
    float depth_m = u_orthographic_far_m > 0.0 ? u_orthographic_far_m * (1.0 - stored)
                                               : 1.0 / per_depth_m(stored);
    vec3 drawn_m = v_origin_m + depth_m * v_ray;
    vec3 position_m = v_origin_m + depth_m * ray;
    position_m.y += scarp_curvature[4].z * dot(drawn_m.xz, drawn_m.xz);

    surface own = decode_surface(mat3x4(texelFetch(u_albedos, pixel, 0),
                                        texelFetch(u_normals, pixel, 0),
                                        texelFetch(u_facets, pixel, 0)));
    scarp_air air = air_in_volume(position_m, drawn_m, v_in_picture);
    incident light = incident_at(position_m, air);
    light.along_key = depth_m * v_ray_along_key;
    light.glow += own.albedo * own.glow * air.clarity;
    light.glow += reflect_from_water(own, position_m, light);
    if (u_has_detail > 0.0 && own.detail > 0.0) {
        // The next pixel up may show another surface, so its ray is met with this one's plane.
        vec3 step_m = origin_step_m + depth_m * ray_step;
        add_detail(own, position_m,
                   step_m - ray * (dot(own.facet, step_m) / min(dot(own.facet, ray), -0.01)));
    }
    o_light = vec4(max(own.albedo * irradiance(own, position_m, light) + light.glow, 0.0), 1.0);
}
