#include "full_shading.h"

#include "base/angles.h"
#include "fire/fires.h"
#include "gl/bake.h"
#include "gl/state.h"
#include "scatter/scatter_pass.h"
#include "shading/block.h"
#include "shading/sky.h"
#include "shading/surroundings.h"
#include "shading/surveyor.h"
#include "shading/terrain_pass.h"
#include "shading/water.h"

#include <stdlib.h>

struct full_shading {
    surveyor heights;
    bool has_true_timers;
    int64_t budget_texels;
    GLuint framebuffer;
    fires burning;
    block cut_out;
    scatter *plants;
    shading_context context;
};

/// The GPU's time for what one update bakes beyond its strips. A software rasteriser's timers miss
/// most of its work, so there the budget stays the first one: some tens of milliseconds.
#define BAKE_MS 1.0
enum { FIRST_BUDGET_TEXELS = 1 << 17, LEAST_BUDGET_TEXELS = 1 << 15, MOST_BUDGET_TEXELS = 1 << 23 };

static const float PAPER[] = {0.9F, 0.92F, 0.94F, 1};

full_shading *full_shading_create(const scarp_source *heights, program_store *programs) {
    full_shading *self = calloc(1, sizeof *self);
    if (self && !surveyor_init(&self->heights, heights)) {
        free(self);
        return NULL;
    }
    if (self) {
        shading_context *ctx = &self->context;
        self->budget_texels = FIRST_BUDGET_TEXELS;
        self->has_true_timers = !state_is_software();
        ctx->programs.store = programs;
        noise_fill(&ctx->noise);
        glGenFramebuffers(1, &self->framebuffer);
        glGenVertexArrays(1, &ctx->empty_arrays);
    }
    return self;
}

void full_shading_destroy(full_shading *self) {
    if (self) {
        shading_context *ctx = &self->context;
        surveyor_free(&self->heights);
        procedural_textures_free(&ctx->textures);
        cloud_panorama_free(&ctx->panorama);
        material_cache_free(&ctx->materials);
        scene_light_free(&ctx->light);
        block_free(&self->cut_out);
        fires_free(&self->burning);
        scatter_destroy(self->plants);
        glDeleteFramebuffers(1, &self->framebuffer);
        glDeleteVertexArrays(1, &ctx->empty_arrays);
        free(self);
    }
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
    ctx->clouds = sky_cloud_layer(ctx, frm);
    scene_light_update_sky(&ctx->light, &ctx->programs, frm, &ctx->land);
}

/// `in_view` has the parts of the request that depend on the mesh.
static bool bake_textures(full_shading *self, const frame *frm, procedural_request in_view,
                          scarp_error *error) {
    shading_context *ctx = &self->context;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->framebuffer);
    glBindVertexArray(ctx->empty_arrays);
    procedural_request wanted = {.noise = &ctx->noise,
                                 .key = ctx->light.day.key,
                                 .detail = ctx->quality.detail && !is_map(&frm->look),
                                 .billboards = in_view.billboards,
                                 .bedded = ctx->land.red_rock > 0.4,
                                 .weather = sky_has_clouds(ctx, frm),
                                 .waves = in_view.waves};
    return procedural_textures_bake(&ctx->textures, &ctx->programs, &wanted, error);
}

static bool bake_materials(full_shading *self, const frame *frm, bool wait, scarp_error *error) {
    shading_context *ctx = &self->context;
    adapt_budget(self, &frm->timers->latest);
    material_work work = {
        .frm = frm,
        .params = {ctx->land, ctx->light.day.key, projection_steepening(&frm->view),
                   ctx->quality.shadow_steps,
                   !is_map(&frm->look) && !frm->imagery && !has_long_lens(ctx, frm),
                   .clouds = ctx->clouds},
        .budget_texels = wait ? INT64_MAX : self->budget_texels};
    work.params.key_origin_m = (scarp_vec2){frm->mesh->eye_m.x, frm->mesh->eye_m.z};
    work.params.sag_per_m = frm->mesh->curve.sag_per_m;
    bool baked_all = material_cache_bake(&ctx->materials, &ctx->programs, &work, error);
    gpu_timers_current(frm->timers)->baked_texels = ctx->materials.baked_texels;
    if (ctx->programs.current) { // Something was baked.
        bake_attach(0, 0);
    }
    return baked_all;
}

/// Draws plants and stones into each view of the shadow maps in which they have changed or moved.
static bool cast_shadows(full_shading *self, const frame *frm, scarp_error *error) {
    shading_context *ctx = &self->context;
    gpu_timers_mark(frm->timers, SCARP_PASS_SCATTER);
    bool drawn = true;
    for (int i = 0; i < SHADOW_VIEWS && drawn; i++) {
        const shadow_view *own = &ctx->light.cast.views[i];
        uint64_t casters = scatter_list_casters(self->plants, frm, own, i == CASCADES - 1);
        if (casters != own->casters || (casters && own->has_moved)) {
            shadow_maps_begin(&ctx->light.cast, i, casters);
            drawn = !casters || scatter_draw_casters(self->plants, ctx, frm, own, error);
        }
    }
    state_reset();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->framebuffer);
    glBindVertexArray(ctx->empty_arrays);
    return drawn;
}

void full_shading_start_early(full_shading *self, const frame *frm) {
    program_cache_forget_bindings(&self->context.programs);
    self->context.programs.is_linear = frm->is_linear;
    surveyor_update(&self->heights, &frm->heights->map, true);
    update_land_and_sky(self, frm);
    // The update meets any failure again, and reports it.
    bake_textures(self, frm, (procedural_request){0}, NULL);
    glFlush();
}

scarp_status full_shading_update(full_shading *self, const frame *frm, bool wait,
                                 scarp_error *error) {
    shading_context *ctx = &self->context;
    program_cache_forget_bindings(&ctx->programs);
    ctx->programs.is_linear = frm->is_linear;
    surveyor_update(&self->heights, &frm->heights->map, wait);
    material_cache_invalidate(&ctx->materials, &frm->heights->map, frm->cover);
    if (frm->look.shading != SCARP_SHADING_FULL) {
        self->cut_out.is_current = false;
        scatter_update(&self->plants, ctx, frm, wait, error);
        return SCARP_OK;
    }
    scarp_error own_error = {0};
    error = error ? error : &own_error;
    update_land_and_sky(self, frm);
    procedural_request in_view = {.billboards = terrain_has_billboard_detail(ctx, frm),
                                  .waves = water_is_in_view(ctx, frm)};
    if (!bake_textures(self, frm, in_view, error) || !bake_materials(self, frm, wait, error)) {
        return error->status;
    }
    scene_light_upload(&ctx->light, &ctx->programs, frm, &ctx->materials);
    bool ready = sky_prepare(ctx, frm, in_view.waves, error) &&
                 fires_prepare(&self->burning, &ctx->programs, frm, error) &&
                 scatter_update(&self->plants, ctx, frm, wait, error) &&
                 cast_shadows(self, frm, error) && scatter_prepare(self->plants, ctx, frm, error) &&
                 block_prepare(&self->cut_out, ctx, frm, error) &&
                 (!has_ground(ctx) ||
                  (terrain_prepare(ctx, frm, error) && surroundings_prepare(ctx, frm, error) &&
                   water_prepare(ctx, frm, error)));
    return ready ? SCARP_OK : error->status;
}

bool full_shading_is_behind(const full_shading *self) {
    return !self->heights.has_read || self->context.materials.behind ||
           scatter_is_behind(self->plants);
}

/// Binds what every pass may read.
static void begin_passes(shading_context *ctx) {
    program_cache_forget_bindings(&ctx->programs);
    scene_light_bind(&ctx->light, &ctx->programs);
    bind_texture(&ctx->programs, UNIT_SKY, ctx->light.sky_table);
    bind_texture(&ctx->programs, UNIT_NOISE, ctx->textures.noise);
}

int full_shading_draw_opaque(full_shading *self, const frame *frm) {
    shading_context *ctx = &self->context;
    gpu_timers_mark(frm->timers, SCARP_PASS_SCATTER);
    frame_clear(frm, PAPER);
    begin_passes(ctx);
    if (!has_ground(ctx)) {
        return sky_draw(ctx, frm);
    }
    int calls = fires_draw_fuel(&self->burning, &ctx->programs, frm);
    calls += scatter_draw(self->plants, ctx, frm);
    gpu_timers_mark(frm->timers, SCARP_PASS_TERRAIN);
    calls += terrain_draw(ctx, frm);
    gpu_timers_mark(frm->timers, SCARP_PASS_SKY);
    if (is_block(frm)) {
        return calls + block_draw(&self->cut_out, ctx, frm);
    }
    calls += sky_draw(ctx, frm);
    return calls + surroundings_draw(ctx, frm);
}

int full_shading_draw_transparent(full_shading *self, const frame *frm) {
    shading_context *ctx = &self->context;
    if (!has_ground(ctx)) {
        return 0;
    }
    begin_passes(ctx);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gpu_timers_mark(frm->timers, SCARP_PASS_WATER);
    int calls = water_draw(ctx, frm);
    gpu_timers_mark(frm->timers, SCARP_PASS_TERRAIN);
    calls += terrain_draw_silhouette(ctx, frm);
    gpu_timers_mark(frm->timers, SCARP_PASS_SKY);
    calls += sky_draw_near_clouds(ctx, frm);
    glDisable(GL_BLEND);
    gpu_timers_mark(frm->timers, SCARP_PASS_FIRE);
    return calls + fires_draw_flames(&self->burning, &ctx->programs, frm);
}

void full_shading_cast_shadows(full_shading *self, void (*draw)(void *user, const float matrix[16]),
                               void *user) {
    program_cache_forget_bindings(&self->context.programs);
    scene_light *light = &self->context.light;
    scene_light_send_curvature(light, &(curvature_terms){0}); // Shadow maps lie on the map.
    shadow_maps_add_meshes(&light->cast, &self->context.programs, draw, user);
    scene_light_send_curvature(light, &light->block.curve);
}

void full_shading_use_lighting(full_shading *self, GLuint program) {
    program_attach_lighting(program);
    program_cache_forget_bindings(&self->context.programs);
    scene_light_bind(&self->context.light, &self->context.programs);
}
