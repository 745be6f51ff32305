// What the sky's vertex shader hands on. Colours are in sRGB already.

RELAYED vec3 v_sky;
RELAYED vec3 v_cloud_shade, v_cloud_lit;
RELAYED vec2 v_cloud_place;
flat RELAYED vec3 v_cloud_mix; // the weights of the panorama's red, green and blue

RELAYED vec3 v_among_stars;  // the direction, in the frame that turns with them: x is the sun's
RELAYED float v_rise;        // its upward part
flat RELAYED vec4 v_disc;    // the colour of the sun's or moon's face; w: the angle of a pixel
flat RELAYED float v_starlight;
