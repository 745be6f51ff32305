// What only the sea's vertex shader passes on, and the uniforms of both stages.

uniform vec3 u_sea;  // its level, that from the eye, and its lift for each metre away
uniform vec4 u_wind; // xy: its unit direction; z: the waves' steepness; w: the surf's phase

VARYING vec4 v_wave_places; // in the tile of the short (xy) and of the long waves (zw)
VARYING vec2 v_swell_place;
VARYING vec4 v_land;     // the light of the reflected hills; w: the sine of their skyline
VARYING vec3 v_sky;      // the sky that flat water reflects
VARYING vec3 v_sky_rate; // how it changes with the sine of the reflected ray's elevation
