// Draws the sky wherever nothing else was drawn.
#include "look/passes.h"

enum { BAND_VERTICES = 2 * 49, BANDS = SKY_ROWS + 1 };

#define CLOUD_TILE_M 90e3
#define CLOUDS_OVER_PEAKS_M 2200.0
#define CLOUD_DRIFT_M_S 9.0

// The clouds are one layer, which is only seen from below; it thins out as the eye nears it.
static double cloud_gap_m(const full_look *self, const frame *now) {
    return self->land.high_m + CLOUDS_OVER_PEAKS_M - now->view.eye_m.y;
}

static unsigned features_of(const full_look *self, const frame *now) {
    bool cloudy = self->pays_for.clouds && !now->look.no_clouds && cloud_gap_m(self, now) > 0;
    const time_of_day *day = &self->light.day;
    return (cloudy ? WITH_CLOUDS : 0U) | (cloudy && self->pays_for.fine ? WITH_FINE : 0U) |
           (day->key.y != day->sun.y ? WITH_NIGHT : 0U);
}

bool sky_prepare(full_look *self, const frame *now, scarp_error *error) {
    return is_map(&now->look) ||
           shaders_use(&self->programs, SHADER_SKY, features_of(self, now), error);
}

static void set_colour(shaders *programs, const char *name, rgb colour, double last) {
    set_vec4(programs, name, colour[0], colour[1], colour[2], last);
}

static void set_clouds(full_look *self, const frame *now) {
    double gap_m = cloud_gap_m(self, now);
    double drift_m = CLOUD_DRIFT_M_S * sane(now->look.clock_s);
    scarp_vec3 eye_m = now->view.eye_m;
    set_vec4(&self->programs, "u_cloud_place", fmod((eye_m.x - drift_m) / CLOUD_TILE_M, 1),
             fmod(eye_m.z / CLOUD_TILE_M, 1), (gap_m + 1500) / CLOUD_TILE_M, fmin(gap_m / 1200, 1));
    const scene_light *light = &self->light;
    set_colour(&self->programs, "u_cloud_light",
               daylight_key(&light->day, &light->air, light->relief_m + 2 * CLOUDS_OVER_PEAKS_M),
               light->day.night * light->day.night);
}

static void set_heavens(full_look *self, const frame *now) {
    shaders *programs = &self->programs;
    const scene_light *light = &self->light;
    set_colour(programs, "u_disc",
               daylight_key(&light->day, &light->air, light->table_height_m + 300),
               1 / now->view.focal_px);
    float to_stars[3][3];
    daylight_star_frame(&light->day, to_stars);
    glUniformMatrix3fv(uniform(programs, "u_heavens"), 1, GL_TRUE, to_stars[0]);
}

int sky_draw(full_look *self, const frame *now) {
    if (is_map(&now->look)) {
        return 0;
    }
    shaders_use(&self->programs, SHADER_SKY, features_of(self, now), NULL);
    mat4 to_clip;
    depth_use(&now->depth, 0, &now->view, to_clip);
    glm_scale(to_clip, (vec3){1, 1 / now->view.exaggeration, 1});
    glUniformMatrix4fv(uniform(&self->programs, "u_to_clip"), 1, GL_FALSE, to_clip[0]);
    set_heavens(self, now);
    set_clouds(self, now);
    bind_texture(UNIT_NOISE, self->patterns.noise);
    bind_texture(UNIT_WEATHER, self->patterns.clouds);
    glDepthRange(0, 0);
    glDepthFunc(GL_GEQUAL);
    glDepthMask(GL_FALSE);
    glBindVertexArray(self->no_arrays);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, BAND_VERTICES, BANDS);
    return 1;
}
