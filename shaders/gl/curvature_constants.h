// What renderer/base/curvature.h and curvature.glsl share.

#define SCARP_CURVATURE_VEC4S 5
