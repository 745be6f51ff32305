#include "shading/sky_light.h"

#include "gl/texture.h"

/// The sky turns by the first in seven seconds. A turn of the second is a jump, and cannot wait.
#define LEAST_TURN_RAD 5e-4
#define JUMP_RAD 0.02

static void send_table(gl_state *gl, GLuint *texture, const void *texels) {
    if (!*texture) {
        *texture =
            texture_create(gl, (texture_desc){GL_RGBA32F, SKY_COLUMNS, SKY_ROWS, .clamps = true});
    }
    state_edit_texture(gl, GL_TEXTURE_2D, *texture);
    texture_upload(gl, SKY_COLUMNS, SKY_ROWS, GL_FLOAT, texels);
}

static double turn_rad(scarp_vec3 from, scarp_vec3 to) {
    return hypot(hypot(to.x - from.x, to.z - from.z), to.y - from.y);
}

void sky_light_plan(sky_light *self) {
    sky_state *next = &self->next;
    if (self->progress == NEXT_WANTED) {
        next->day = daylight_at(&self->air, &next->heavens.sky, next->relief_m, &next->conditions,
                                next->height_m);

        daylight_fill_sky(&next->day, &self->air, &next->conditions, next->height_m, &next->tables);
        self->progress = NEXT_READY;
    }
}

static void take_next(sky_light *self, gl_state *gl) {
    if (self->progress == NEXT_READY) {
        self->now = self->next;
        send_table(gl, &self->sky_table, self->now.tables.sky);
        send_table(gl, &self->haze_table, self->now.tables.haze);
    }
    self->progress = NEXT_UNUSED;
}

void sky_light_update(sky_light *self, const frame *frm, const biome *land) {
    if (!self->sky_table) {
        atmosphere_fill(&self->air);
    }
    take_next(self, frm->gl);
    const sky_state *now = &self->now;
    sky_state *next = &self->next;
    self->base_m = fmax(land->low_m, land->sea_level_m);
    next->relief_m = fmax(land->high_m - self->base_m, 1);
    next->height_m = fmax(frm->view.eye_m.y - self->base_m, 0);
    next->conditions = weather_of(&frm->look, land);
    next->heavens = ephemeris_of(&frm->look);
    double turn = fmax(turn_rad(now->heavens.sky.sun, next->heavens.sky.sun),
                       turn_rad(now->heavens.sky.moon, next->heavens.sky.moon));
    if (turn <= LEAST_TURN_RAD) {
        next->heavens = now->heavens;
    }
    double climb_m = fabs(next->height_m - now->height_m);
    bool has_jumped =
        turn > JUMP_RAD || next->relief_m != now->relief_m || climb_m > 1000 + 0.3 * next->height_m;
    double least_climb_m = (now->conditions.amounts.fog > 0 ? 2 : 60) + 0.02 * next->height_m;
    if (has_jumped || turn > LEAST_TURN_RAD ||
        !weather_equals(&now->conditions, &next->conditions) ||
        climb_m > (frm->waits ? 0 : least_climb_m)) {
        self->progress = NEXT_WANTED;
    }
    if (has_jumped || !frm->is_moving) {
        sky_light_plan(self);
        take_next(self, frm->gl);
    }
}

void sky_light_free(sky_light *self) {
    glDeleteTextures(1, &self->sky_table);
    glDeleteTextures(1, &self->haze_table);
}
