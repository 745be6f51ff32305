// Where forest grows. Both forest.glsl and biome.c include this.

// Three octaves of noise make the patches. These are the periods of their table.
#define FOREST_WIDE_M 131072.0
#define FOREST_TURNED_M 65536.0
#define FOREST_MIDDLE_M 2048.0

// The weight of each octave, and of each penalty for slope and height.
#define FOREST_WEIGHT 0.4

// The penalties ramp up over these slopes, and over these heights past a tree line.
#define FOREST_SLOPE_FROM 0.6
#define FOREST_SLOPE_TO 1.1
#define FOREST_LINE_FROM_M (-200.0)
#define FOREST_LINE_TO_M 400.0

// A glade's penalty, and the distance outside it over which that fades.
#define GLADE_WEIGHT 0.56
#define GLADE_EDGE_M 60.0

// Trees come in over these heights above the sea.
#define FOREST_SHORE_FROM_M 1.5
#define FOREST_SHORE_TO_M 4.0

// The score of a wood on a map, and the slope past which it gives way to rock.
#define MAPPED_FOREST 0.12
#define MAPPED_FOREST_SLOPE 1.1

// Regions of climate: two waves of warmth and two of dryness, each with so many cycles east and
// south in the widest noise's period. Then what a unit of each does to the lines, grass and forest.
#define REGION_WAVE_0 2.0, 1.0
#define REGION_WAVE_1 -1.0, 3.0
#define REGION_WAVE_2 3.0, -1.0
#define REGION_WAVE_3 1.0, 2.0
#define REGION_WARM_LIFT_M 850.0
#define REGION_DRY_LIFT_M 900.0
#define REGION_DRYING 0.9
#define REGION_THINNING 0.45
