#include "shading/passes.h"

#include "gl/render_texture.h"

#include <stdlib.h>

/// What one update may bake beyond its strips: some tens of milliseconds in software, and about
/// one on a GPU.
enum { SOFTWARE_BUDGET_TEXELS = 1 << 17, HARDWARE_BUDGET_TEXELS = 1 << 20 };

static const float PAPER[] = {0.9F, 0.92F, 0.94F, 1};

static bool is_software(void) {
    const char *driver = (const char *)glGetString(GL_RENDERER);
    return driver && (strstr(driver, "llvmpipe") || strstr(driver, "softpipe") ||
                      strstr(driver, "Software") || strstr(driver, "SwiftShader"));
}

full_look *look_create(const scarp_source *heights) {
    full_look *self = calloc(1, sizeof *self);
    if (self) {
        self->terrain = survey_source(heights);
        self->budget_texels = is_software() ? SOFTWARE_BUDGET_TEXELS : HARDWARE_BUDGET_TEXELS;
        noise_fill(&self->noise);
        glGenFramebuffers(1, &self->framebuffer);
        glGenVertexArrays(1, &self->no_arrays);
    }
    return self;
}

void look_destroy(full_look *self) {
    if (self) {
        shaders_free(&self->programs);
        tiles_free(&self->patterns);
        material_cache_free(&self->materials);
        scene_light_free(&self->light);
        silhouette_free(&self->outline);
        fires_free(&self->burning);
        scatter_destroy(self->things);
        glDeleteFramebuffers(1, &self->framebuffer);
        glDeleteVertexArrays(1, &self->no_arrays);
        glDeleteVertexArrays(1, &self->fringe_arrays);
        glDeleteBuffers(1, &self->fringe_buffer);
        free(self);
    }
}

static bool bake(full_look *self, const frame *now, bool wait, scarp_error *error) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->framebuffer);
    glBindVertexArray(self->no_arrays);
    // A pass must not be able to read the texture that it paints.
    bind_texture(UNIT_NEAR_SHELTER, 0);
    bind_texture(UNIT_FAR_SHELTER, 0);
    glBindBufferBase(GL_UNIFORM_BUFFER, SCENE_BLOCK_BINDING, self->light.buffer);
    material_work work = {.heights = now->heights,
                          .how = {self->land, self->light.day.key, now->view.exaggeration,
                                  self->pays_for.shadow_steps,
                                  !is_map(&now->look) && !now->imagery},
                          .budget_texels = wait ? INT64_MAX : self->budget_texels};
    tiles_wanted wanted = {.noise = &self->noise,
                           .key = self->light.day.key,
                           .grain = self->pays_for.grain && !is_map(&now->look),
                           .bedded = self->land.ground == SCARP_GROUND_DESERT,
                           .cloud_rows = sky_has_clouds(self, now) ? self->pays_for.cloud_rows : 0};
    bool baked_all = tiles_paint(&self->patterns, &self->programs, &wanted, error) &&
                     material_cache_bake(&self->materials, &self->programs, &work, error);
    canvas_aim(0, 0);
    return baked_all;
}

static bool has_ground(const full_look *self) {
    return self->materials.finest <= self->materials.coarsest;
}

scarp_status look_update(full_look *self, const frame *now, bool wait, scarp_error *error) {
    material_cache_note(&self->materials, &now->heights->map);
    if (now->look.shading != SCARP_SHADING_FULL) {
        scatter_update(&self->things, self, now, wait, error);
        return SCARP_OK;
    }
    scarp_error own_error = {0};
    error = error ? error : &own_error;
    canvas_reset_unpacking();
    self->pays_for = quality_of(now->look.quality);
    self->land = biome_choose(&now->look, &self->terrain);
    scene_light_follow_sun(&self->light, now, &self->land);
    if (!bake(self, now, wait, error)) {
        return error->status;
    }
    scene_light_publish(&self->light, now, &self->materials);
    bool ready = sky_prepare(self, now, error) &&
                 fires_prepare(&self->burning, &self->programs, now, error) &&
                 scatter_update(&self->things, self, now, wait, error) &&
                 (!has_ground(self) ||
                  (terrain_prepare(self, now, error) && water_prepare(self, now, error)));
    return ready ? SCARP_OK : error->status;
}

bool look_is_behind(const full_look *self) {
    return self->materials.behind || scatter_is_behind(self->things);
}

int look_draw(full_look *self, const frame *now) {
    frame_clear(now, PAPER);
    look_bind(self);
    bind_texture(UNIT_SKY, self->light.sky_table);
    if (!has_ground(self)) {
        return sky_draw(self, now);
    }
    bind_texture(UNIT_NOISE, self->patterns.noise);
    int calls = fires_draw_fuel(&self->burning, &self->programs, now);
    calls += scatter_draw(self->things, self, now);
    calls += terrain_draw(self, now);
    calls += sky_draw(self, now);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    calls += water_draw(self, now);
    calls += terrain_draw_silhouette(self, now);
    glDisable(GL_BLEND);
    calls += fires_draw_flames(&self->burning, &self->programs, now);
    mat4 unused;
    depth_use(&now->depth, now->depth.count - 1, &now->view, unused);
    return calls;
}

void look_bind(const full_look *self) {
    scene_light_bind(&self->light);
}
