// The vertex side of the terrain mesh, for every pass that draws it.

layout(location = 0) in vec3 a_position_m; // relative to the eye, not exaggerated

uniform mat4 u_to_clip;
uniform vec4 u_drawn_m; // the ground that there is: least x and z, then greatest

#ifndef MESH_CLIPS
#define MESH_CLIPS 4
#endif
out float gl_ClipDistance[MESH_CLIPS];

// Batches use different programs, and must still meet without a crack.
invariant gl_Position;

void mesh_place() {
    gl_Position = u_to_clip * vec4(a_position_m, 1.0);
    gl_ClipDistance[0] = a_position_m.x - u_drawn_m.x;
    gl_ClipDistance[1] = a_position_m.z - u_drawn_m.y;
    gl_ClipDistance[2] = u_drawn_m.z - a_position_m.x;
    gl_ClipDistance[3] = u_drawn_m.w - a_position_m.z;
}
