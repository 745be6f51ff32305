// The vertex side of the terrain's mesh, for every pass that draws it.
//
// mesh_vertex() sets the position and the clip distances. It returns the vertex in metres from the
// eye, not exaggerated, and the share of a pixel that it covers.

#include "mesh/clip.glsl"
#include "mesh/lod_distance.glsl"
#include "gl/window.glsl"

#ifndef SOFTWARE

#include "mesh/patch.glsl"

#else

layout(location = 0) in vec4 a_vertex;

vec4 mesh_vertex() {
    clip_to_drawn(a_vertex.xyz);
    return a_vertex;
}

#endif
