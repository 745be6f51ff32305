// Fills the members of uniform blocks, and sets the current program's own uniforms by name.
#pragma once

#include "gl/state.h"

static inline void put2(float *out, double x, double y) {
    out[0] = (float)x;
    out[1] = (float)y;
}

static inline void put3(float *out, double x, double y, double z) {
    put2(out, x, y);
    out[2] = (float)z;
}

static inline void put4(float *out, double x, double y, double z, double w) {
    put2(out, x, y);
    put2(out + 2, z, w);
}

/// An area's least and greatest corner, relative to a point.
static inline void put_area(float *out, scarp_area area_m, scarp_vec3 from_m) {
    put4(out, area_m.min.x - from_m.x, area_m.min.z - from_m.z, area_m.max.x - from_m.x,
         area_m.max.z - from_m.z);
}

static inline void set_uniform(gl_state *gl, const char *name, GLenum type, int count,
                               const void *values) {
    if (gl->now.program) {
        program_set_uniform(gl->now.program, name, type, count, values);
    }
}

static inline void set_int(gl_state *gl, const char *name, int x) {
    set_uniform(gl, name, GL_INT, 1, &x);
}

static inline void set_float(gl_state *gl, const char *name, double x) {
    set_uniform(gl, name, GL_FLOAT, 1, (float[]){(float)x});
}

static inline void set_vec2(gl_state *gl, const char *name, double x, double y) {
    set_uniform(gl, name, GL_FLOAT_VEC2, 1, (float[]){(float)x, (float)y});
}

static inline void set_vec3s(gl_state *gl, const char *name, int count, const float *xyz) {
    set_uniform(gl, name, GL_FLOAT_VEC3, count, xyz);
}

static inline void set_vec4s(gl_state *gl, const char *name, int count, const float *xyzw) {
    set_uniform(gl, name, GL_FLOAT_VEC4, count, xyzw);
}

static inline void set_vec3(gl_state *gl, const char *name, double x, double y, double z) {
    set_vec3s(gl, name, 1, (float[]){(float)x, (float)y, (float)z});
}

static inline void set_vec4(gl_state *gl, const char *name, double x, double y, double z,
                            double w) {
    set_vec4s(gl, name, 1, (float[]){(float)x, (float)y, (float)z, (float)w});
}

static inline void set_area(gl_state *gl, const char *name, scarp_area area_m, scarp_vec3 from_m) {
    float corners_m[4];
    put_area(corners_m, area_m, from_m);
    set_vec4s(gl, name, 1, corners_m);
}
