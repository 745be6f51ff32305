#include "scatter/scatter_pass.h"

#include "base/status.h"
#include "gl/bake.h"
#include "gl/model.h"
#include "gl/object_transform.h"
#include "scatter/atlas.h"
#include "scatter/draw_list.h"

#include <stdlib.h>

static const program_desc SCATTER_PROGRAM = {.vertex = "scatter/scatter.vert",
                                             .fragment = "scatter/scatter.frag"};

/// How far each layer is seen at medium quality.
static const float REACH_M[] = {[LAYER_GRASS] = 28, [LAYER_SCRUB] = 140, [LAYER_TREES] = 650};

/// Gusts repeat over this distance, and within this time.
#define GUST_PERIOD_M 256.0
#define GUST_PERIOD_S 64.0

enum { VERTICES_PER_INSTANCE = 1024, LAST_MIPMAP = 5 };

struct scatter {
    cell_grid grids[LAYER_COUNT];
    site ground;
    biome placed_for;
    unsigned hidden_kinds;
    float reach_scale;
    bool is_current; ///< It has seen every update of the levels since it was placed.
    bool is_behind;
    model models[LIST_COUNT];
    GLuint atlas, buffer, caster_buffer, buffer_texture;
    draw_list seen, casters;
};

static bool store_mesh(model *made, const shape *from) {
    return model_init(made, from, 1 + VERTICES_PER_INSTANCE / from->vertex_count);
}

static bool make_meshes(scatter *self, atlas *sheet, shape *scratch, shading_context *ctx) {
    atlas_paint(sheet, &ctx->noise);
    for (int list = 0; list < LIST_COUNT; list++) {
        scatter_kind which = (scatter_kind)(list % KIND_COUNT);
        scratch->vertex_count = scratch->triangle_count = 0;
        (list < KIND_COUNT ? scatter_add_mesh : scatter_add_impostor)(scratch, which);
        if (!store_mesh(&self->models[list], scratch)) {
            return false;
        }
        if (list < IMPOSTOR_COUNT) {
            atlas_paint_impostor(sheet, which, scratch);
        }
    }
    self->atlas = bake_create_texture(&ctx->programs, UNIT_PATTERN, GL_RGBA8, ATLAS_WIDTH,
                                      ATLAS_HEIGHT, GL_LINEAR);
    return bake_upload_mipmaps(ATLAS_WIDTH, ATLAS_HEIGHT, sheet->texels[0][0], LAST_MIPMAP);
}

static scatter *create(shading_context *ctx, const frame *frm) {
    scatter *self = calloc(1, sizeof *self);
    atlas *sheet = calloc(1, sizeof *sheet);
    shape *scratch = calloc(1, sizeof *scratch);
    bool made = self && sheet && scratch && make_meshes(self, sheet, scratch, ctx) &&
                site_init(&self->ground, &frm->heights->map.source,
                          frm->imagery ? &frm->imagery->map.source : NULL, NULL) == SCARP_OK;
    free(sheet);
    free(scratch);
    for (int i = 0; made && i < LAYER_COUNT; i++) {
        double most_m = REACH_M[i] * quality_of(SCARP_QUALITY_HIGH).scatter_reach;
        made = cell_grid_init(&self->grids[i], (scatter_layer)i, most_m);
    }
    if (!made) {
        scatter_destroy(self);
        return NULL;
    }
    glGenBuffers(1, &self->buffer);
    glGenBuffers(1, &self->caster_buffer);
    glGenTextures(1, &self->buffer_texture);
    return self;
}

void scatter_destroy(scatter *self) {
    if (self) {
        for (int i = 0; i < LAYER_COUNT; i++) {
            cell_grid_free(&self->grids[i]);
        }
        for (int i = 0; i < LIST_COUNT; i++) {
            model_free(&self->models[i]);
        }
        site_free(&self->ground);
        glDeleteTextures(1, &self->atlas);
        glDeleteTextures(1, &self->buffer_texture);
        glDeleteBuffers(1, &self->buffer);
        glDeleteBuffers(1, &self->caster_buffer);
        free(self);
    }
}

static float reach_m(const shading_context *ctx, int which) {
    return REACH_M[which] * ctx->quality.scatter_reach;
}

static bool is_wanted(const shading_context *ctx, const frame *frm) {
    const scarp_look *look = &frm->look;
    return look->shading == SCARP_SHADING_FULL && !look->no_scatter && !is_map(look) &&
           ctx->materials.finest <= ctx->materials.coarsest &&
           -frm->mesh->high_m * frm->view.exaggeration < reach_m(ctx, LAYER_TREES);
}

static void send_instances(const draw_list *from, GLuint buffer) {
    glBindBuffer(GL_TEXTURE_BUFFER, buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)sizeof(gpu_instance) * from->total, NULL,
                 GL_STREAM_DRAW);
    GLintptr offset = 0;
    for (int list = 0; list < LIST_COUNT; list++) {
        GLsizeiptr bytes = (GLsizeiptr)sizeof(gpu_instance) * from->counts[list];
        glBufferSubData(GL_TEXTURE_BUFFER, offset, bytes, from->lists[list]);
        offset += bytes;
    }
}

static unsigned features_of(const shading_context *ctx, const frame *frm) {
    return (frm->imagery ? WITH_IMAGERY : 0U) | shadow_maps_features(&ctx->light.cast, 0);
}

static height_sample resident_surface(const void *user, scarp_vec2 at_m) {
    const clipmap *map = user;
    for (const level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        if (texels_cover(lv, lv->valid, (scarp_area){at_m, at_m})) {
            return height_sample_of(level_surface_at(lv, at_m), lv->spacing_m);
        }
    }
    return (height_sample){.height_m = NAN};
}

// Returns whether any instance has changed.
static bool update_cells(scatter *self, const shading_context *ctx, const frame *frm, bool wait) {
    unsigned hidden = frm->look.hidden_scatter & ((1U << KIND_TUFT) - 1);
    placement input = {&self->ground,    &ctx->land,         &ctx->noise,
                       resident_surface, &frm->heights->map, .hidden_kinds = hidden};
    bool is_current = self->is_current && biome_equals(&self->placed_for, &ctx->land) &&
                      self->reach_scale == ctx->quality.scatter_reach &&
                      self->hidden_kinds == hidden;
    bool has_changed = !is_current;
    for (int i = 0; i < LAYER_COUNT; i++) {
        cell_grid *grid = &self->grids[i];
        if (!is_current) {
            cell_grid_invalidate(grid);
        }
        cell_grid_invalidate_fresh(grid, &frm->heights->map, 0);
        cell_grid_invalidate_fresh(grid, &self->ground.heights.map,
                                   i == LAYER_TREES ? SITE_MARGIN_M : 0);
        cell_grid_invalidate_fresh(grid, &self->ground.imagery.map, 0);
        self->is_behind |= cell_grid_update(grid, &input, frm->mesh->eye_m, reach_m(ctx, i), wait);
        has_changed |= grid->has_changed;
    }
    self->placed_for = ctx->land;
    self->hidden_kinds = hidden;
    self->reach_scale = ctx->quality.scatter_reach;
    return has_changed;
}

bool scatter_update(scatter **handle, shading_context *ctx, const frame *frm, bool wait,
                    scarp_error *error) {
    bool wanted = is_wanted(ctx, frm);
    if (wanted && !*handle) {
        *handle = create(ctx, frm);
        if (!*handle) {
            fail(error, SCARP_NO_MEMORY, "not enough memory for plants and stones");
            return false;
        }
    }
    scatter *self = *handle;
    if (!self) {
        return true;
    }
    scarp_vec2 eye_m = {frm->mesh->eye_m.x, frm->mesh->eye_m.z};
    double placed_m = reach_m(ctx, LAYER_TREES) + scatter_cell_m(LAYER_TREES);
    if (wanted && site_update(&self->ground, eye_m, placed_m, wait, error) != SCARP_OK) {
        return false;
    }
    self->is_behind = wanted && !site_is_loaded(&self->ground);
    if (!wanted) {
        draw_list_reset(&self->seen, &frm->view);
    } else if (update_cells(self, ctx, frm, wait) || !draw_list_covers(&self->seen, &frm->view)) {
        draw_list_reset(&self->seen, &frm->view);
        for (int i = 0; i < LAYER_COUNT; i++) {
            draw_list_add(&self->seen, &self->grids[i], reach_m(ctx, i), self->reach_scale);
        }
        send_instances(&self->seen, self->buffer);
    }
    self->is_current = wanted;
    return true;
}

bool scatter_prepare(const scatter *self, shading_context *ctx, const frame *frm,
                     scarp_error *error) {
    return !self || self->seen.total == 0 ||
           program_prepare(&ctx->programs, &SCATTER_PROGRAM, features_of(ctx, frm), error);
}

bool scatter_is_behind(const scatter *self) {
    return self && self->is_behind;
}

static scarp_area around_eye_m(const frame *frm, double radius_m) {
    scarp_vec3 eye_m = frm->view.eye_m;
    return (scarp_area){{eye_m.x - radius_m, eye_m.z - radius_m},
                        {eye_m.x + radius_m, eye_m.z + radius_m}};
}

// Binds the finest baked ground that reaches this far. Trees make no use of it.
static void bind_ground(shading_context *ctx, const frame *frm, double radius_m) {
    scarp_area area_m = around_eye_m(frm, radius_m);
    const material_cache *materials = &ctx->materials;
    const level *levels = frm->heights->map.levels;
    int index = materials->finest;
    while (index < materials->coarsest &&
           (materials->levels[index].reach_m < radius_m ||
            !texels_cover(&levels[index], materials->levels[index].baked, area_m))) {
        index++;
    }
    float mapping[4];
    level_mapping(&levels[index], frm->view.eye_m, mapping);
    set_vec4s(&ctx->programs, "u_ground_mapping", 1, mapping);
    bind_texture(&ctx->programs, UNIT_LIGHT, materials->levels[index].light);
    bind_texture(&ctx->programs, UNIT_GROUND, materials->levels[index].ground);
}

// Binds the finest imagery that covers an area. Where none is resident, its area is empty.
static void bind_imagery(program_cache *programs, const frame *frm, scarp_area area_m) {
    const clipmap *map = &frm->imagery->map;
    scarp_vec3 eye_m = frm->view.eye_m;
    for (int i = 0; i < map->level_count; i++) {
        const level *lv = &map->levels[i];
        if (texels_cover(lv, lv->valid, area_m)) {
            float mapping[4];
            level_mapping(lv, eye_m, mapping);
            set_vec4s(programs, "u_image_mapping", 1, mapping);
            set_area(programs, "u_image_m", level_area_m(lv, lv->valid), eye_m);
            bind_texture(programs, UNIT_IMAGE, frm->imagery->textures[i].name);
            return;
        }
    }
    set_vec4(programs, "u_image_m", 0, 0, 0, 0);
    bind_texture(programs, UNIT_IMAGE, 0);
}

static void set_up_list(shading_context *ctx, const frame *frm, int list) {
    program_cache *programs = &ctx->programs;
    scatter_kind which = (scatter_kind)(list % KIND_COUNT);
    bind_ground(ctx, frm, reach_m(ctx, which == KIND_TUFT ? LAYER_GRASS : LAYER_SCRUB));
    set_int(programs, "u_kind", (int)which);
    set_vec2(programs, "u_impostor", list >= KIND_COUNT, scatter_radius(which));
}

// Errs toward true, by more than the list's margin.
static bool is_in_slice(const gpu_instance *own, const frame *frm, int slice) {
    const float *ahead = frm->view.ahead;
    vec3 room_m;
    const float *foot_m = curvature_drawn(&frm->view.curve, own->foot_m, room_m);
    float depth_m =
        foot_m[0] * ahead[0] + foot_m[2] * ahead[2] + foot_m[1] * frm->view.exaggeration * ahead[1];
    float radius_m = 2 * own->height_m + 1;
    const depth_slice *range = &frm->depth.slices[slice];
    return depth_m + radius_m > range->near_m && depth_m - radius_m < range->far_m;
}

static int draw_run(program_cache *programs, const model *mesh, int first, int count) {
    int whole = count / mesh->copies;
    int rest = count % mesh->copies;
    if (whole > 0) {
        set_ivec2(programs, "u_run", first, mesh->copies);
        model_draw(mesh, mesh->copies, whole);
    }
    if (rest > 0) {
        set_ivec2(programs, "u_run", first + count - rest, mesh->copies);
        model_draw(mesh, rest, 1);
    }
    return (whole > 0) + (rest > 0);
}

static int draw_slice(const scatter *self, shading_context *ctx, const frame *frm, int slice) {
    int calls = 0;
    int first = 0;
    mat4 to_clip;
    depth_use(&frm->depth, slice, &frm->view, to_clip);
    set_object_transform(&ctx->programs, &frm->view, to_clip);
    for (int list = 0; list < LIST_COUNT; first += self->seen.counts[list++]) {
        const gpu_instance *all = self->seen.lists[list];
        int from = 0;
        int to = self->seen.counts[list];
        while (from < to && !is_in_slice(&all[from], frm, slice)) {
            from++;
        }
        while (from < to && !is_in_slice(&all[to - 1], frm, slice)) {
            to--;
        }
        if (from < to) {
            set_up_list(ctx, frm, list);
            calls += draw_run(&ctx->programs, &self->models[list], first + from, to - from);
        }
    }
    return calls;
}

static void bind_textures(const scatter *self, shading_context *ctx, const frame *frm,
                          GLuint buffer) {
    program_cache *programs = &ctx->programs;
    if (frm->imagery) {
        bind_imagery(programs, frm, around_eye_m(frm, reach_m(ctx, LAYER_TREES)));
    }
    bind_texture(programs, UNIT_PATTERN, self->atlas);
    programs->textures[UNIT_INSTANCES] = 0; // So that its unit becomes the active one.
    bind_texture_to(programs, UNIT_INSTANCES, GL_TEXTURE_BUFFER, self->buffer_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer);
}

int scatter_draw(const scatter *self, shading_context *ctx, const frame *frm) {
    if (!self || self->seen.total == 0 ||
        !program_use(&ctx->programs, &SCATTER_PROGRAM, features_of(ctx, frm), NULL)) {
        return 0;
    }
    program_cache *programs = &ctx->programs;
    scarp_vec3 eye_m = frm->view.eye_m;
    scarp_vec3 list_eye_m = self->seen.view.eye_m;
    set_vec3(programs, "u_list_eye_m", list_eye_m.x - eye_m.x, list_eye_m.y - eye_m.y,
             list_eye_m.z - eye_m.z);
    set_float(programs, "u_mesh_scale", self->reach_scale);
    set_vec2(programs, "u_wind_m_s", finite_or_zero(frm->look.wind_m_s.x),
             finite_or_zero(frm->look.wind_m_s.z));
    set_vec3(programs, "u_gusts", fmod(eye_m.x, GUST_PERIOD_M), fmod(eye_m.z, GUST_PERIOD_M),
             fmod(finite_or_zero(frm->look.clock_s), GUST_PERIOD_S));
    cloud_layer_set_shadow(programs, ctx->clouds, ctx->light.day.key, frm->view.eye_m);
    set_float(programs, "u_desert", ctx->land.red_rock);
    bind_textures(self, ctx, frm, self->buffer);
    set_float(programs, "u_least_alpha", !frame_is_multisampled());
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_SAMPLE_ALPHA_TO_ONE);
    int calls = 0;
    for (int slice = 0; slice < frm->depth.count; slice++) {
        calls += draw_slice(self, ctx, frm, slice);
    }
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glDisable(GL_SAMPLE_ALPHA_TO_ONE);
    return calls;
}

uint64_t scatter_list_casters(scatter *self, const frame *frm, const shadow_view *target,
                              bool as_impostors) {
    if (!self || !self->is_current || target->radius_m == 0) {
        return 0;
    }
    draw_list_reset(&self->casters, &frm->view);
    uint64_t hash = 0;
    for (int i = LAYER_SCRUB; i < LAYER_COUNT; i++) {
        hash += draw_list_add_casters(&self->casters, &self->grids[i],
                                      REACH_M[i] * self->reach_scale, target, as_impostors);
    }
    return hash;
}

bool scatter_draw_casters(const scatter *self, shading_context *ctx, const frame *frm,
                          const shadow_view *target, scarp_error *error) {
    program_cache *programs = &ctx->programs;
    if (!program_use(programs, &SCATTER_PROGRAM, WITH_CASTER | (frm->imagery ? WITH_IMAGERY : 0U),
                     error)) {
        return false;
    }
    send_instances(&self->casters, self->caster_buffer);
    bind_textures(self, ctx, frm, self->caster_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, SCENE_BLOCK_BINDING, ctx->light.buffer);
    mat4 to_clip;
    depth_fit_clip_range(target->to_clip, to_clip);
    set_object_transform(programs, &frm->view, to_clip);
    int first = 0;
    for (int list = 0; list < LIST_COUNT; first += self->casters.counts[list++]) {
        set_up_list(ctx, frm, list);
        draw_run(programs, &self->models[list], first, self->casters.counts[list]);
    }
    return true;
}
