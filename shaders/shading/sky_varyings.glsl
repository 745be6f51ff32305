// What the sky's vertex shader passes on. Colours are in sRGB already.

VARYING vec3 v_sky;
VARYING vec3 v_cloud_shade, v_cloud_lit;
VARYING vec3 v_cloud_ray; // from the panorama's anchor
flat VARYING vec2 v_cloud_zoom;
flat VARYING vec3 v_cloud_mix; // the weights of the panorama's red, green and blue

VARYING vec3 v_among_stars;  // the direction, in the frame that turns with them: z is the pole
VARYING float v_rise;        // its upward part, counted from the horizon
flat VARYING vec4 v_disc;    // the colour of the sun's or moon's face; w: the angle of a pixel
flat VARYING float v_starlight;
