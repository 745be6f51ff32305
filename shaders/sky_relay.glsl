// What the sky's vertex shader hands on.

#include "relay.glsl"

RELAYED vec3 v_direction;
RELAYED vec3 v_among_stars; // the same direction, in the frame that turns with them
RELAYED vec3 v_sky;
flat RELAYED vec4 v_disc;        // the light of the sun's or moon's face; w: the angle of a pixel
flat RELAYED vec4 v_cloud_place; // xy: the eye in the tile; z: tiles up to the layer; w: opacity
flat RELAYED vec4 v_cloud_light; // of the sun or moon up there; w: the stars' brightness
