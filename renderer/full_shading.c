#include "full_shading.h"

#include "base/angles.h"
#include "gl/driver.h"
#include "pass_tables.h"
#include "shading/look_uniforms.h"
#include "shading/ramp.h"
#include "shading/sky.h"
#include "shading/surveyor.h"

#include <stdlib.h>
#include <string.h>

typedef struct running_pass {
    const render_pass *own;
    void *state;
} running_pass;

struct full_shading {
    surveyor heights;
    bool has_true_timers;
    int64_t budget_texels;
    running_pass all[TABLE_COUNT * MOST_PASSES]; ///< Each once. This and the next end with zeros.
    running_pass current[MOST_PASSES];           ///< Those of the last update.
    int table;
    shading_context context;
};

/// The GPU's time for what one update bakes beyond its strips. A software rasteriser's timers miss
/// most of its work, so there the budget stays the first one: some tens of milliseconds.
#define BAKE_MS 1.0
enum { FIRST_BUDGET_TEXELS = 1 << 17, LEAST_BUDGET_TEXELS = 1 << 15, MOST_BUDGET_TEXELS = 1 << 23 };

static bool is_used(const pass_row *row, const gl_state *gl) {
    return row->use != (gl->is_software ? ON_A_GPU : IN_SOFTWARE);
}

/// The pass's entry, or the first free one.
static running_pass *entry_of(full_shading *self, const render_pass *own) {
    running_pass *found = self->all;
    while (found->own && found->own != own) {
        found++;
    }
    return found;
}

static bool start_passes(full_shading *self, gl_state *gl) {
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (const pass_row *row = PASS_TABLES[table]; row->own; row++) {
            running_pass *entry = entry_of(self, row->own);
            if (entry->own || !is_used(row, gl)) {
                continue;
            }
            entry->state = calloc(1, row->own->state_bytes + 1);
            if (!entry->state) {
                return false;
            }
            entry->own = row->own;
            for (int i = 0; i < PASS_PROGRAMS && row->own->programs[i]; i++) {
                state_start_programs(gl, row->own->programs[i]);
            }
        }
    }
    return true;
}

full_shading *full_shading_create(const frame *frm) {
    full_shading *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    shading_context *ctx = &self->context;
    self->budget_texels = FIRST_BUDGET_TEXELS;
    self->has_true_timers = !driver_is_software();
    noise_fill(&ctx->noise, source_world_key(&frm->heights->map.source));
    if (!surveyor_init(&self->heights, frm->heights->jobs, &frm->heights->map.source) ||
        !procedural_textures_init(&ctx->textures, frm->gl, &ctx->noise) ||
        !start_passes(self, frm->gl)) {
        full_shading_destroy(self, frm->gl);
        return NULL;
    }
    state_start_programs(frm->gl, &SHADOW_BAKE_PROGRAM);
    state_start_programs(frm->gl, &MATERIAL_BAKE_PROGRAM);
    return self;
}

void full_shading_destroy(full_shading *self, gl_state *gl) {
    if (!self) {
        return;
    }
    for (const running_pass *each = self->all; each->own; each++) {
        if (each->own->free) {
            each->own->free(each->state, gl);
        }
        free(each->state);
    }
    shading_context *ctx = &self->context;
    surveyor_free(&self->heights);
    procedural_textures_free(&ctx->textures);
    cloud_panorama_free(&ctx->panorama, gl);
    material_cache_free(&ctx->materials, gl);
    scene_light_free(&ctx->light, gl);
    free(self);
}

/// Moves the budget half way to what the last timed update would have baked in its time. A small
/// bake tells little, as fixed costs outweigh its texels.
static void adapt_budget(full_shading *self, const gpu_times *timed) {
    double bake_ms = timed->pass_ms[SCARP_PASS_BAKE];
    if (self->has_true_timers && timed->baked_texels >= self->budget_texels / 2 && bake_ms > 0) {
        double wanted = (double)timed->baked_texels * BAKE_MS / bake_ms;
        self->budget_texels = (int64_t)clamp(sqrt(wanted * (double)self->budget_texels),
                                             LEAST_BUDGET_TEXELS, MOST_BUDGET_TEXELS);
    }
}

/// Needs neither the levels nor the mesh.
static void update_land_and_sky(full_shading *self, const frame *frm) {
    shading_context *ctx = &self->context;
    ctx->quality = quality_of(frm->look.quality);
    ctx->land = biome_choose(&frm->look, &self->heights.found);
    air_drift_follow(&ctx->drift, &frm->look);
    sky_light_update(&ctx->light.sky, frm, &ctx->land);
    ctx->clouds = sky_cloud_layer(ctx, frm);
    bind_texture(frm->gl, UNIT_NOISE, ctx->textures.noise);
    if (ctx->clouds.opacity > 0) {
        procedural_textures_bake_weather(&ctx->textures, frm->gl);
    }

    if (ctx->quality.detail && !is_map(&frm->look)) {
        procedural_textures_bake_detail(&ctx->textures, frm->gl, ctx->light.sky.now.day.key,
                                        ctx->land.red_rock > 0.4);
    }
}

static void bake_materials(full_shading *self, const frame *frm) {
    shading_context *ctx = &self->context;
    adapt_budget(self, &frm->timers->latest);
    material_work work = {
        .frm = frm,
        .params = {ctx->land,
                   ctx->light.sky.now.day.key,
                   projection_steepening(&frm->view),
                   ctx->quality.shadow_steps,
                   !is_map(&frm->look) && !frm->imagery && !has_long_lens(ctx, frm),
                   {frm->mesh->eye_m.x, frm->mesh->eye_m.z},
                   frm->mesh->curve.sag_per_m},
        .budget_texels = frm->waits ? INT64_MAX : self->budget_texels};
    material_cache_bake(&ctx->materials, &work);
    gpu_timers_current(frm->timers)->baked_texels = ctx->materials.baked_texels;
}

void full_shading_start_early(full_shading *self, const frame *frm) {
    surveyor_update(&self->heights, &frm->heights->map, true);
    update_land_and_sky(self, frm);
    glFlush();
}

static bool update_passes(full_shading *self, const frame *frm, scarp_error *error) {
    shading_context *ctx = &self->context;
    self->table = is_map(&frm->look) ? TABLE_MAP : is_block(frm) ? TABLE_BLOCK : TABLE_LANDSCAPE;
    running_pass *next = self->current;
    for (const pass_row *row = PASS_TABLES[self->table]; row->own; row++) {
        if (!is_used(row, frm->gl) || !(has_ground(ctx) || row->own->draws_without_ground)) {
            continue;
        }
        *next = *entry_of(self, row->own);
        if (next->own->update && !next->own->update(next->state, ctx, frm, error)) {
            return false;
        }
        next++;
    }
    return true;
}

static bool is_baking(const full_shading *self) {
    return !self->heights.has_read || self->context.materials.behind;
}

bool full_shading_update(full_shading *self, const frame *frm, scarp_error *error) {
    shading_context *ctx = &self->context;
    memset(self->current, 0, sizeof self->current);
    surveyor_update(&self->heights, &frm->heights->map, frm->waits);
    material_cache_invalidate(&ctx->materials, frm);
    if (frm->look.shading != SCARP_SHADING_FULL) {
        return true;
    }
    update_land_and_sky(self, frm);
    look_uniforms_send(ctx, frm);
    bake_materials(self, frm);
    scene_light_update(&ctx->light, frm, &ctx->materials);
    struct scarp_scene *scene = &ctx->light.block;
    cloud_layer_shadow(ctx->clouds, ctx->light.sky.now.day.key, frm->view.eye_m,
                       scene->scarp_cloud_shadow);
    scene->scarp_leaves_turned = (float)ctx->land.leaves.turned;
    scene->scarp_leaves_fallen = (float)ctx->land.leaves.fallen;
    full_shading_expose(self, frm->gl, 0);
    ctx->has_water = false;
    ctx->is_behind = is_baking(self);
    ctx->scatter_triangles = 0;
    return update_passes(self, frm, error);
}

void full_shading_plan(full_shading *self, const plan_request *next) {
    sky_light_plan(&self->context.light.sky);
    for (const running_pass *each = self->current; each->own; each++) {
        if (each->own->plan) {
            each->own->plan(each->state, next);
        }
    }
}

void full_shading_add_stats(const full_shading *self, scarp_stats *stats) {
    const shading_context *ctx = &self->context;
    stats->triangles += ctx->scatter_triangles;
    if (stats->loaded && ctx->is_behind) {
        stats->loaded = false;
        stats->waits_for = is_baking(self) ? SCARP_WAIT_SHADING : SCARP_WAIT_PLANTS;
    }
}

double full_shading_metered_share(const full_shading *self) {
    const shading_context *ctx = &self->context;
    return self->table == TABLE_LANDSCAPE && has_ground(ctx)
               ? ramp(0, 0.2, ctx->light.sky.now.day.sun.y)
               : 0;
}

void full_shading_expose(full_shading *self, gl_state *gl, double stops) {
    scene_light_expose(&self->context.light, gl, stops);
}

const float *full_shading_backdrop(const frame *frm) {
    // One paper: in sRGB, as a map's linear colour, and as the light that the tone curve gives it
    // for.
    static const vec3 papers[] = {
        {0.9F, 0.92F, 0.94F}, {0.81F, 0.8464F, 0.8836F}, {1.094F, 1.294F, 1.572F}};
    return papers[!frm->is_linear ? 0 : is_map(&frm->look) ? 1 : 2];
}

void full_shading_bind_lighting(const full_shading *self, gl_state *gl) {
    const procedural_textures *textures = &self->context.textures;
    scene_light_bind(&self->context.light, gl);
    bind_texture(gl, UNIT_CLOUD_MAP, textures->weather ? textures->weather : textures->noise);
}

void full_shading_draw(const full_shading *self, const frame *frm, pass_stage stage) {
    const shading_context *ctx = &self->context;
    gl_state *gl = frm->gl;
    state_bind_block(gl, BLOCK_LOOK);
    bind_texture(gl, UNIT_NOISE, ctx->textures.noise);
    state_bind_texture(gl, UNIT_DETAIL, GL_TEXTURE_2D_ARRAY, ctx->textures.detail);
    bind_texture(gl, UNIT_SKY, ctx->light.sky.sky_table);
    full_shading_bind_lighting(self, gl);
    for (const running_pass *each = self->current; each->own; each++) {
        if (each->own->draw[stage]) {
            gpu_timers_mark(frm->timers, each->own->timer);
            each->own->draw[stage](each->state, ctx, frm);
        }
    }
}

void full_shading_cast_shadows(full_shading *self, gl_state *gl,
                               void (*draw)(void *user, const float matrix[16]), void *user) {
    scene_light *light = &self->context.light;
    struct scarp_scene flat = light->block; // Shadow maps lie on the map.
    memset(flat.scarp_curvature, 0, sizeof flat.scarp_curvature);
    state_send_block(gl, BLOCK_SCENE, &flat, sizeof flat);
    shadow_maps_add_meshes(&light->cast, gl, draw, user);
    state_send_block(gl, BLOCK_SCENE, &light->block, sizeof light->block);
}
