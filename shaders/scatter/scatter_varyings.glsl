// Leaves overlap many times, so all but the texture is done for each vertex.

VARYING float v_far_grass; // 1 for grass that is not near
#ifdef SOFTWARE
VARYING vec3 v_gain, v_glow; // the light of a white texel, and of the air
#else
VARYING vec4 v_albedo, v_normal, v_facet; // the G-buffer for a white texel
#endif
