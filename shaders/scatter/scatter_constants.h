// How instances change with distance. Both scatter.vert and draw_list.c include this.

// An instance grows from nothing over this last share of its reach.
#define GROWTH_SHARE 0.25F

// A mesh is drawn up to this distance at medium quality, and gives way to its impostor over the
// last share of it.
#define MESH_REACH_M(height_m) (10.0F + 1.7F * (height_m))
#define CROSS_FADE_SHARE 0.12F
