// Draws the sea over the terrain, as one ring for each stage of the levels.
#include "look/passes.h"

enum { RING_VERTICES = 2 * 49 };

/// As in water.vert, with the speed of the longest waves of each tile.
#define SHORT_TILE_M 19.0
#define LONG_TILE_M 230.0
#define SHORT_SPEED_M_S 1.3
#define LONG_SPEED_M_S 4.5

static bool has_water(const full_look *self, const frame *now) {
    double sea_m = self->land.sea_level_m - now->view.eye_m.y;
    // The slack is for the float in which the mesh's range is kept.
    return sea_m < 0 && now->mesh->low_m <= sea_m * (1 - 1e-6) && !is_map(&now->look) &&
           !is_seen_from_elsewhere(now);
}

static unsigned features_of(const full_look *self, bool blends, double near_m) {
    return (blends ? WITH_BLEND : 0U) | scene_light_fire_features(&self->light, near_m);
}

static void set_waves(shaders *programs, const frame *now) {
    scarp_vec2 wind = {sane(now->look.wind_m_s.x), sane(now->look.wind_m_s.z)};
    double speed_m_s = hypot(wind.x, wind.z);
    // The waves' tile turns about the world's origin, so its bearing goes in steps: a wavering
    // wind would otherwise sweep the sea past the eye.
    double bearing = speed_m_s > 0.1 ? round(atan2(wind.z, wind.x) * 8 / PI) * PI / 8 : 0.4;
    scarp_vec2 along = {cos(bearing), sin(bearing)};
    double clock_s = sane(now->look.clock_s);
    // Cox and Munk found that the variance of the sea's slopes grows in line with the wind.
    set_vec4(programs, "u_wind", along.x, along.z, 4.2 * sqrt(0.004 + 0.003 * fmin(speed_m_s, 20)),
             fmod(1.3 * clock_s, 2 * PI));
    scarp_vec3 eye_m = now->view.eye_m;
    double downwind_m = eye_m.x * along.x + eye_m.z * along.z;
    double across_m = eye_m.z * along.x - eye_m.x * along.z;
    set_vec4(programs, "u_wave_places",
             fmod((downwind_m - SHORT_SPEED_M_S * clock_s) / SHORT_TILE_M, 1),
             fmod(across_m / SHORT_TILE_M, 1),
             fmod((downwind_m - LONG_SPEED_M_S * clock_s) / LONG_TILE_M, 1),
             fmod(across_m / LONG_TILE_M, 1));
}

typedef struct stage {
    batch part;
    double inner_m, outer_m; ///< Level distances.
} stage;

// Lists the stages that reach the sea, nearest first, and returns their number.
static int list_stages(const full_look *self, const frame *now, stage stages[2 * MAX_LEVELS]) {
    rings all = rings_make(&now->heights->map, &now->view);
    scarp_area drawn_m = now->mesh->drawn_m;
    double farthest_m =
        1.01 * hypot(fmax(-drawn_m.min.x, drawn_m.max.x), fmax(-drawn_m.min.z, drawn_m.max.z));
    double below_m = (now->view.eye_m.y - self->land.sea_level_m) * now->view.exaggeration;
    int count = 0;
    double inner_m = 0;
    for (int i = 0; i < 2 * all.count - 1; i++) {
        ring own = all.rings[i / 2];
        double end_m = i % 2 ? own.end_m : own.blend_m;
        double outer_m = fmin(sqrt(fmax(end_m * end_m - below_m * below_m, 0)), farthest_m);
        if (outer_m > inner_m) {
            stages[count++] =
                (stage){{.heights = {own, i % 2}, .imagery.ring.index = -1}, inner_m, outer_m};
            inner_m = outer_m;
        }
    }
    return count;
}

bool water_prepare(full_look *self, const frame *now, scarp_error *error) {
    stage stages[2 * MAX_LEVELS];
    int count = has_water(self, now) ? list_stages(self, now, stages) : 0;
    for (int i = 0; i < count; i++) {
        unsigned features = features_of(self, stages[i].part.heights.blends, stages[i].inner_m);
        if (!shaders_use(&self->programs, SHADER_WATER, features, error)) {
            return false;
        }
    }
    return true;
}

int water_draw(full_look *self, const frame *now) {
    stage stages[2 * MAX_LEVELS];
    int count = has_water(self, now) ? list_stages(self, now, stages) : 0;
    shaders *programs = &self->programs;
    bind_texture(UNIT_WEATHER, self->patterns.waves);
    glBindVertexArray(self->no_arrays);
    for (int slice = 0; slice < now->depth.count; slice++) {
        mat4 to_clip;
        depth_use(&now->depth, slice, &now->view, to_clip);
        for (const stage *each = stages; each < stages + count; each++) {
            shaders_use(programs, SHADER_WATER,
                        features_of(self, each->part.heights.blends, each->inner_m), NULL);
            surface_bind_rings(self, now, &each->part);
            frame_set_uniforms(
                now,
                (mesh_uniforms){uniform(programs, "u_to_clip"), uniform(programs, "u_drawn_m")},
                to_clip);
            int bands = each->inner_m == 0 ? 16 : each->outer_m > 1.3 * each->inner_m ? 3 : 1;
            set_vec3(programs, "u_ring", each->inner_m, each->outer_m, bands);
            set_vec2(programs, "u_sea", self->land.sea_level_m - now->view.eye_m.y,
                     1.2 * now->view.error_px / (now->view.focal_px * now->view.exaggeration));
            set_float(programs, "u_sea_m", self->land.sea_level_m);
            set_waves(programs, now);
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, RING_VERTICES, bands);
        }
    }
    return count * now->depth.count;
}
