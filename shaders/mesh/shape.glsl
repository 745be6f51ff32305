// A vertex of a generated mesh: see renderer/mesh/shape.h and gl/model.h.

layout(location = 0) in vec4 a_place;  // w: the share of light that reaches it
layout(location = 1) in vec4 a_normal; // w: what it is made of
layout(location = 2) in vec3 a_uv;     // z: which copy of the mesh it is in
