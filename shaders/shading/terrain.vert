// The terrain's mesh, or the strip that antialiases its ridges.

#define CLIP_COUNT 5
#include "mesh/mesh.glsl"
#include "shading/lod.glsl"
#include "shading/terrain_varyings.glsl"

uniform vec3 u_eye_whole_m, u_eye_rest_m;
uniform vec2 u_hidden;         // the sea hides what is below this line over distance
uniform vec4 u_image_m;        // where the imagery is, like u_drawn_m
uniform float u_image_texel_m; // of the finest level of the imagery

void main() {
    vec4 vertex = mesh_vertex();
    vec3 position_m = vertex.xyz;
    write_lod_varyings(position_m, vertex.w);
    float distance_m = length(position_m * vec3(1.0, u_exaggeration, 1.0));
    gl_ClipDistance[4] = position_m.y - u_hidden.x * distance_m - u_hidden.y;
    v_image_places = lod_coordinates(2, position_m);
    v_inside_image_m = vec4(position_m.xz - u_image_m.xy, u_image_m.zw - position_m.xz);
    v_image = vec2(u_blends.z * lod_distance_m(u_lod_metric, position_m) + u_blends.w,
                   distance_m * u_pixel / u_image_texel_m);
    v_eye_whole_m = vec4(u_eye_whole_m, u_pixel);
    v_eye_rest_m = u_eye_rest_m;
}
