// What only the sea's vertex shader hands on.

RELAYED vec4 v_wave_places;  // in the tile of the short (xy) and of the long waves (zw)
RELAYED vec4 v_inside_m;     // how far within each edge of the terrain
flat RELAYED vec4 v_wind;    // xy: where it blows, as a unit vector; z: its waves' steepness; w: surge
flat RELAYED vec4 v_sea;     // x: its level; y: the angle of a pixel; zw: the sun's bearing
