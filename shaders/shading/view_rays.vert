// One triangle over the viewport, with the rays through it. At a depth along the view's axis, a
// pixel shows `v_origin_m + depth * v_ray`.

#include "gl/fullscreen.glsl"
#include "shading/aerial_volume.glsl"

uniform vec3 u_rays[3];       // as projection_rays() gives them
uniform vec3 u_ahead;         // the axis of an orthographic view,
uniform float u_orthographic_m; // and the depth at which those are measured; 0 in perspective

out vec2 v_screen, v_in_picture;
out vec3 v_origin_m, v_ray, v_ray_along_key;
out vec2 v_map_ray; // v_ray.xz on the map. The projection's higher terms only move far detail.

void main() {
    v_screen = fullscreen_vertex();
    v_in_picture = place_in_picture(v_screen);
    vec3 ray = mat3(u_rays[0], u_rays[1], u_rays[2]) * vec3(v_screen, 1.0);
    v_origin_m = (ray - u_ahead) * u_orthographic_m;
    v_ray = u_orthographic_m > 0.0 ? u_ahead : ray;
    v_map_ray = inverse(mat2(1.0) + mat2(scarp_curvature[0])) * v_ray.xz;
    v_ray_along_key = scarp_along_key(vec3(v_map_ray.x, v_ray.y, v_map_ray.y));
}
