// What only the terrain's vertex shader passes on.

#ifdef IMAGERY
centroid VARYING vec4 v_image_places; // like v_places
VARYING vec4 v_inside_image_m;        // how far within each of the imagery's edges
VARYING vec2 v_image;                 // the next level's share, and a pixel in imagery texels
#endif
#ifdef SOFTWARE
VARYING float v_covered; // the share of a pixel
#else
const float v_covered = 1.0;
#endif
