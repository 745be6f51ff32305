// The look's state, and the passes that draw from it.
//
// Each pass has a `_prepare` that builds its programs during the update, where a failure can be
// reported, and a `_draw` that returns the number of draw calls.
#pragma once

#include "fire/fires.h"
#include "full_shading.h"
#include "mesh/roam/silhouette.h"
#include "scatter/scatter.h"
#include "shading/procedural_textures.h"
#include "shading/quality.h"
#include "shading/scene_light.h"

struct full_look {
    survey terrain;
    biome land;
    quality pays_for;
    noise_table noise;
    shaders programs;
    tiles patterns;
    coats materials;
    scene_light light;
    silhouette outline;
    fires burning;
    scatter *things;
    int64_t budget_texels;
    bool has_fringe;
    GLuint framebuffer, no_arrays, fringe_arrays, fringe_buffer;
};

static inline bool is_map(const scarp_look *look) {
    return look->map > SCARP_MAP_NONE && look->map <= SCARP_MAP_CONTOURS;
}

/// A frozen mesh stays around the eye that it was planned for.
static inline bool is_seen_from_elsewhere(const frame *now) {
    scarp_vec3 planned_m = now->mesh->eye_m;
    scarp_vec3 eye_m = now->view.eye_m;
    return planned_m.x != eye_m.x || planned_m.y != eye_m.y || planned_m.z != eye_m.z;
}

/// The look's wind and clock, or zero where they are not sane numbers.
static inline double sane(double value) {
    return fabs(value) < 1e12 ? value : 0;
}

/// Binds the levels of a batch, for lod.glsl.
void terrain_bind_levels(full_look *self, const frame *now, const batch *part);

bool terrain_prepare(full_look *self, const frame *now, scarp_error *error);
int terrain_draw(full_look *self, const frame *now);
int terrain_draw_silhouette(full_look *self, const frame *now);

/// How far the sea is drawn above its level, for each metre of distance.
double water_lift(const projection *view);
bool water_is_drawn(const full_look *self, const frame *now);
bool water_prepare(full_look *self, const frame *now, scarp_error *error);
int water_draw(full_look *self, const frame *now);

bool sky_has_clouds(const full_look *self, const frame *now);
void sky_bind_clouds(full_look *self, const frame *now);
bool sky_prepare(full_look *self, const frame *now, scarp_error *error);
int sky_draw(full_look *self, const frame *now);
