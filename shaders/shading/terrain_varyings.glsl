// What only the terrain's vertex shader passes on.

VARYING vec4 v_image_places; // like v_places
VARYING vec4 v_inside_image_m; // how far within each of the imagery's edges
VARYING vec2 v_image; // the next level's share, and a pixel in imagery texels

// The sum of the two xyz is the eye, less a multiple of every period of the detail texture.
flat VARYING vec4 v_eye_whole_m; // w: the angle of a pixel
flat VARYING vec3 v_eye_rest_m;
