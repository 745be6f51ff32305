// The terrain's mesh, or the strip that antialiases its ridges.

#define CLIP_COUNT 5
#include "mesh/mesh.glsl"
#include "shading/forward_light.glsl"
#include "shading/lod.glsl"
#include "shading/terrain_varyings.glsl"

void main() {
    vec4 vertex = mesh_vertex();
    vec3 position_m = vertex.xyz;
    pass_lod_on(position_m);
    float distance_m = length(position_m * u_stretch);
    gl_ClipDistance[4] = position_m.y - u_hidden.x * distance_m - u_hidden.y;
#ifdef IMAGERY
    v_image_places = lod_places(2, position_m);
    v_inside_image_m = vec4(position_m.xz - u_image_m.xy, u_image_m.zw - position_m.xz);
    v_image = vec2(u_blends.z * lod_distance_m(u_lod_metric, position_m) + u_blends.w,
                   distance_m * u_pixel / u_image_texel_m);
#endif
#ifdef SOFTWARE
    v_covered = vertex.w;
    pass_light_on(position_m);
#endif
}
