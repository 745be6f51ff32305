// What is added to the ground for each pixel. Both the shaders and the C code include this.

// The layers of the detail texture. Those before the slope's are lit, and follow the sun.
#define TURF_LAYER 0
#define STONES_LAYER 1
#define CLIFF_LAYER 2
#define SLOPE_LAYER 3
#define BILLBOARD_LAYER 4

// Grass and pebbles stand up within this distance.
#define BILLBOARD_TO_M 36.0

// The canopy starts at a distance, and ends where pixels are this wide.
#define CANOPY_FROM_M 300.0
#define CANOPY_TO_PIXEL_M 6.4
