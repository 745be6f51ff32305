uniform vec3 u_colour;

centroid VARYING vec2 v_place;
#ifdef BLEND
centroid VARYING vec3 v_next; // the place in the next level, and its share
#endif
#ifdef SOFTWARE
flat VARYING vec2 v_per_texel; // see software/constants.glsl
flat VARYING vec3 v_colour;
#endif
