// One copy of a plant or a stone, for the eye and for shadow maps. See renderer/scatter/draw_list.h.

#include "gl/object_transform.glsl"
#include "mesh/shape.glsl"
#include "shading/scene_block.h"

const int OAK = 2, BUSH = 3, STONE = 4, TUFT = 5, KINDS = 6;

uniform samplerBuffer u_instances;
uniform vec3 u_list_eye_m; // where their positions count from
uniform ivec4 u_run;       // the first instance, the end, the copies in the mesh, and the mesh
uniform vec4 u_radii;      // of the impostors

struct instance {
    int kind;
    bool is_impostor;
    vec3 foot_m;
    float height_m, turn, reach_m;
    vec2 rise;
    vec3 random; // from -1 to 1
};

instance this_instance() {
    int index = u_run.x + gl_InstanceID * u_run.z + int(a_uv.z);
    vec4 foot = texelFetch(u_instances, 2 * min(index, u_run.y - 1));
    vec4 stance = texelFetch(u_instances, 2 * min(index, u_run.y - 1) + 1);
    return instance(u_run.w < KINDS ? u_run.w : u_run.w - KINDS, u_run.w >= KINDS,
                    foot.xyz + u_list_eye_m, index < u_run.y ? foot.w : 0.0, stance.x, stance.y,
                    stance.zw * u_stretch.y, 2.0 * fract(stance.x * vec3(37.0, 151.0, 613.0)) - 1.0);
}

// Each oak drops its leaves on a day of its own.
bool is_bare(instance own) {
    return own.kind == OAK && 0.499 * own.random.y + 0.5 < scarp_leaves_fallen;
}

// The vertex, in heights from the foot. A mesh is turned on the spot. A tuft or an impostor faces
// the unit vector `back`, and lies back seen from above.
vec3 pose(instance own, float width, vec3 back, out vec3 normal) {
    vec3 place = a_place.xyz;
    place.xz *= width * (1.0 + own.random.zz * (own.kind == STONE ? vec2(0.35, -0.2) : vec2(0.15)));
    place.xz *= !is_bare(own) ? 1.0 : own.is_impostor ? 0.4 : 1.0 - a_normal.w;
    vec2 bearing = normalize(wave(vec3(own.turn, own.turn + 0.25, 0.0)).xy);
    mat3 axes = mat3(bearing.y, 0.0, bearing.x, 0.0, 1.0, 0.0, -bearing.x, 0.0, bearing.y);
    normal = axes * a_normal.xyz;
    if (own.is_impostor || own.kind == TUFT) {
        vec3 right = normalize(vec3(back.z, 0.0, -back.x));
        vec3 up = cross(back, right);
        axes = mat3(right, normalize(up + vec3(0.0, 1.0, 0.0)), back);
        if (own.is_impostor) {
            normal = axes * a_normal.xyz;
            axes[1] = vec3(0.0, 1.0, 0.0) + up * max(1.5 * u_radii[own.kind] * abs(back.y) - 0.6 * up.y, 0.0);
        } else {
            axes[0] *= sign(bearing.x);
        }
    }
    place = axes * place;
    place.y += dot(place.xz, own.rise);
    normal = normalize(normal - vec3(own.rise.x, 0.0, own.rise.y) * normal.y);
    return place;
}
