// What changes with the view, its depth slice and its target.
#ifndef SCARP_VIEW_BLOCK_H
#define SCARP_VIEW_BLOCK_H

#include "gl/curvature_constants.h"
#include "gl/uniform_block.h"

SCARP_BLOCK(view_block) {
    mat4 u_to_clip;
    vec4 u_curvature[SCARP_CURVATURE_VEC4S];
    vec4 u_lod_metric[2]; // of the ranges that shade
    vec4 u_to_picture;    // scales and shifts clip space to the whole picture's, from 0 to 1
    vec3 u_stretch;       // from true metres to those that are shown
    float u_pixel;        // the angle of a pixel, in radians
    float u_is_linear;
};

#endif
