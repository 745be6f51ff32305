// The ellipsoid that holds a flame, in its own space: see flame.vert.

#include "fire/fire.glsl"

const vec3 BOUND_MIDDLE = vec3(0.0, 0.46, 0.0);
const vec3 BOUND_RADII = vec3(0.86, 0.74, 0.86);

uniform int u_steps;

VARYING vec3 v_ray;
VARYING vec4 v_eye; // w: how much of the flame shows
