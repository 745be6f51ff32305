// What renderer/gl/bake.h and bake.vert share.

#define BAKE_RECTS 64
