// Draws the trees, bushes, stones, grass and buildings around the eye, and casts their shadows.
#include "base/angles.h"
#include "base/status.h"
#include "gl/model.h"
#include "gl/texture.h"
#include "gl/uniforms.h"
#include "scatter/atlas.h"
#include "scatter/buildings.h"
#include "scatter/scatter_plan.h"

#include <stdlib.h>
#include <string.h>

static const program_desc SCATTER_PROGRAM = {
    "scatter/scatter.vert", "scatter/scatter.frag",
    .samplers = {{"u_instances", UNIT_OWN}, {"u_atlas", UNIT_NEXT_GROUND}}};
static const program_desc CASTER_PROGRAM = {
    "scatter/caster.vert", "scatter/caster.frag",
    .samplers = {{"u_instances", UNIT_OWN}, {"u_atlas", UNIT_NEXT_GROUND}}};

/// Gusts repeat over this distance, and within this time.
#define GUST_PERIOD_M 256.0
#define GUST_PERIOD_S 64.0

enum { VERTICES_PER_INSTANCE = 1024, LAST_MIPMAP = 5 };

/// What GL has of a list. The worker may build the next one meanwhile.
typedef struct sent_list {
    GLuint buffer, texture;
    int64_t serial;
    scarp_vec3 eye_m;
    int first[MESH_COUNT + 1];
    int runs[2][MESH_COUNT][2]; ///< For each depth slice, the first instance and the end.
} sent_list;

typedef struct scatter {
    scatter_plan plan;
    bool is_shown;

    model models[MESH_COUNT];
    GLuint atlas;
    sent_list sent[LIST_COUNT];
    buildings town;
} scatter;

static bool make_meshes(scatter *self, gl_state *gl, atlas *sheet, shape *scratch) {
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        scatter_kind which = (scatter_kind)(mesh % KIND_COUNT);
        scratch->vertex_count = scratch->triangle_count = 0;
        (mesh < KIND_COUNT ? scatter_add_mesh : scatter_add_impostor)(scratch, which);
        if (!model_init(&self->models[mesh], gl, scratch,
                        1 + VERTICES_PER_INSTANCE / scratch->vertex_count)) {
            return false;
        }
        if (mesh < IMPOSTOR_COUNT) {
            atlas_paint_impostor(sheet, which, scratch);
        }
    }
    self->atlas = texture_create(gl, (texture_desc){GL_RGBA8, ATLAS_WIDTH, .height = ATLAS_HEIGHT});
    return texture_upload_mipmaps(gl, ATLAS_WIDTH, ATLAS_HEIGHT, sheet->texels[0][0], LAST_MIPMAP);
}

static void free_scatter(void *state, gl_state *gl) {
    scatter *self = state;
    scatter_plan_free(&self->plan);
    buildings_free(&self->town);
    for (int i = 0; i < MESH_COUNT; i++) {
        model_free(&self->models[i]);
    }
    texture_delete(gl, &self->atlas);
    for (int i = 0; i < LIST_COUNT; i++) {
        texture_delete(gl, &self->sent[i].texture);
        glDeleteBuffers(1, &self->sent[i].buffer);
    }
    *self = (scatter){0};
}

static bool init(scatter *self, const shading_context *ctx, const frame *frm, scarp_error *error) {
    atlas *sheet = calloc(1, sizeof *sheet);
    shape *scratch = calloc(1, sizeof *scratch);
    if (sheet) {
        atlas_paint(sheet, &ctx->noise);
    }
    GLint most_texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_texels);
    bool made = sheet && scratch && make_meshes(self, frm->gl, sheet, scratch) &&
                scatter_plan_init(&self->plan, frm, most_texels / 2);
    free(sheet);
    free(scratch);
    if (!made) {
        free_scatter(self, frm->gl);
        fail(error, SCARP_NO_MEMORY, "not enough memory for plants and stones");
    }
    return made;
}

static void send(sent_list *sent, const planned_list *from, gl_state *gl) {
    if (sent->serial == from->serial) {
        return;
    }
    const draw_list *list = &from->list;
    sent->serial = from->serial;
    sent->eye_m = list->view.eye_m;
    memcpy(sent->first, list->first, sizeof sent->first);
    if (list->instances.count == 0) {
        return;
    }
    if (!sent->buffer) {
        glGenBuffers(1, &sent->buffer);
        glGenTextures(1, &sent->texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, sent->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)sizeof(gpu_instance) * list->instances.count,
                 list->instances.items, GL_STREAM_DRAW);
    state_edit_texture(gl, GL_TEXTURE_BUFFER, sent->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, sent->buffer);
}

// Errs toward true.
static bool is_in_slice(const gpu_instance *own, const draw_list *list, const frame *frm,
                        int slice) {
    const float *ahead = frm->view.ahead;
    vec3 room_m;
    const float *foot_m = curvature_drawn(&frm->view.curve, own->foot_m, room_m);
    float depth_m =
        foot_m[0] * ahead[0] + foot_m[2] * ahead[2] + foot_m[1] * frm->view.exaggeration * ahead[1];
    float radius_m = 2 * own->height_m + 1 + list->view.margin_m * frm->view.curve.most_scale;
    const depth_slice *range = &frm->depth.slices[slice];
    return depth_m + radius_m > range->near_m && depth_m - radius_m < range->far_m;
}

static void find_runs(sent_list *sent, const draw_list *list, const frame *frm) {
    const gpu_instance *all = list->instances.items;
    for (int slice = 0; slice < frm->depth.count; slice++) {
        for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
            int *run = memcpy(sent->runs[slice][mesh], &list->first[mesh], sizeof(int[2]));
            while (run[0] < run[1] && !is_in_slice(&all[run[0]], list, frm, slice)) {
                run[0]++;
            }
            while (run[0] < run[1] && !is_in_slice(&all[run[1] - 1], list, frm, slice)) {
                run[1]--;
            }
        }
    }
}

static int count_triangles(const scatter *self, const sent_list *sent) {
    int count = 0;
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        count += (sent->first[mesh + 1] - sent->first[mesh]) * (self->models[mesh].index_count / 3);
    }
    return count;
}

static void use_list(const scatter *self, const sent_list *sent, const frame *frm) {
    gl_state *gl = frm->gl;
    scarp_vec3 off_m = vec3_step(sent->eye_m, frm->view.eye_m, -1);
    set_vec3(gl, "u_list_eye_m", off_m.x, off_m.y, off_m.z);
    set_vec4(gl, "u_radii", scatter_radius(0), scatter_radius(1), scatter_radius(2),
             scatter_radius(3));
    bind_texture(gl, UNIT_NEXT_GROUND, self->atlas);
    state_bind_texture(gl, UNIT_OWN, GL_TEXTURE_BUFFER, sent->texture);
}

// The last instance of the draw may have spare copies, which the shader shrinks to nothing.
static void draw_run(const scatter *self, gl_state *gl, int mesh, const int run[2]) {
    int count = run[1] - run[0];
    if (count > 0) {
        int instances = (int)ceil_div(count, self->models[mesh].copies);
        int copies = (int)ceil_div(count, instances);
        set_uniform(gl, "u_run", GL_INT_VEC4, 1, (int[]){run[0], run[1], copies, mesh});
        model_draw(&self->models[mesh], gl, copies, instances);
    }
}

/// Draws each view of the shadow maps that has moved, or whose list has changed.
static void cast_shadows(const scatter *self, shadow_maps *maps, const frame *frm) {
    gl_state *gl = frm->gl;
    for (int i = 0; i < SHADOW_VIEWS; i++) {
        const shadow_view *own = &maps->views[i];
        const sent_list *sent = &self->sent[min_i64(LIST_CASTERS + i, LIST_CUBE)];
        int64_t plants = self->is_shown && sent->first[MESH_COUNT] > 0 ? sent->serial : 0;
        int64_t casters = plants + (self->town.serial << 40);
        if (own->radius_m == 0 || (casters == own->casters && !(casters && own->has_moved))) {
            continue;
        }
        shadow_maps_begin(maps, gl, i, casters);
        if (casters) {
            mat4 to_clip;
            depth_fit_clip_range(own->to_clip, to_clip);
            frame_send_view(frm, to_clip);
            buildings_draw(&self->town, frm, &BUILDING_CASTER_PROGRAM, 0);
        }
        if (plants) {
            state_use_program(gl, &CASTER_PROGRAM, 0);
            use_list(self, sent, frm);
        }
        for (int mesh = 0; plants && mesh < MESH_COUNT; mesh++) {
            draw_run(self, gl, mesh, &sent->first[mesh]);
        }
    }
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    scatter *self = state;
    self->is_shown = !frm->look.no_scatter &&
                     -frm->mesh->high_m * frm->view.exaggeration < ctx->quality.tree_reach_m;
    if (self->is_shown && ((!self->atlas && !init(self, ctx, frm, error)) ||
                           !scatter_plan_update(&self->plan, ctx, frm, error))) {
        return false;
    }
    for (int i = 0; i < LIST_COUNT && self->is_shown; i++) {
        send(&self->sent[i], &self->plan.lists[i], frm->gl);
        if (i < LIST_CASTERS) {
            find_runs(&self->sent[i], &self->plan.lists[i].list, frm);
            ctx->scatter_triangles += count_triangles(self, &self->sent[i]);
        }
    }
    buildings_update(&self->town, frm);
    cast_shadows(self, &ctx->light.cast, frm);
    return true;
}

static void plan(void *state, const plan_request *next) {
    scatter *self = state;
    if (self->is_shown) {
        scatter_plan_ahead(&self->plan, next);
    }
}

static scarp_area around_eye_m(const frame *frm, double radius_m) {
    scarp_vec3 eye_m = frm->view.eye_m;
    return (scarp_area){{eye_m.x - radius_m, eye_m.z - radius_m},
                        {eye_m.x + radius_m, eye_m.z + radius_m}};
}

// Binds the finest baked ground that reaches this far. Trees make no use of it.
static void bind_ground(const shading_context *ctx, const frame *frm, double radius_m) {
    gl_state *gl = frm->gl;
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
    set_vec4s(gl, "u_ground_mapping", 1, mapping);
    bind_texture(gl, UNIT_LIGHT, materials->levels[index].light);
    bind_texture(gl, UNIT_GROUND, materials->levels[index].ground);
}

// Binds the finest imagery that covers an area. Where none is resident, its area is empty.
static void bind_imagery(const frame *frm, scarp_area area_m) {
    gl_state *gl = frm->gl;
    const clipmap *map = &frm->imagery->map;
    scarp_vec3 eye_m = frm->view.eye_m;
    for (int i = 0; i < map->level_count; i++) {
        const level *lv = &map->levels[i];
        if (texels_cover(lv, lv->valid, area_m)) {
            float mapping[4];
            level_mapping(lv, eye_m, mapping);
            set_vec4s(gl, "u_image_mapping", 1, mapping);
            set_area(gl, "u_held_image_m", level_area_m(lv, lv->valid), eye_m);
            bind_texture(gl, UNIT_IMAGE, frm->imagery->textures[i].name);
            return;
        }
    }
    set_vec4(gl, "u_held_image_m", 0, 0, 0, 0);
    bind_texture(gl, UNIT_IMAGE, 0);
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    const scatter *self = state;
    gl_state *gl = frm->gl;
    unsigned features =
        shadow_maps_features(&ctx->light.cast, 0) | scene_light_fire_features(&ctx->light, 0);
    for (int slice = 0; slice < frm->depth.count && self->town.serial; slice++) {
        state_switch(gl, SWITCH_DEPTH_TEST | SWITCH_CULL);
        frame_use_slice(frm, slice, true);
        buildings_draw(&self->town, frm, &BUILDING_PROGRAM, features);
    }
    if (!self->is_shown) {
        return;
    }
    const cell_grid *grids = self->plan.grids;
    state_switch(gl, SWITCH_DEPTH_TEST);
    state_use_program(gl, &SCATTER_PROGRAM, features | (frm->imagery ? WITH_IMAGERY : 0U));
    scarp_vec3 eye_m = frm->view.eye_m;
    set_float(gl, "u_mesh_scale", ctx->quality.scatter_reach);
    set_vec2(gl, "u_wind_m_s", finite_or_zero(frm->look.wind_m_s.x),
             finite_or_zero(frm->look.wind_m_s.z));
    set_vec3(gl, "u_gusts", fmod(eye_m.x, GUST_PERIOD_M), fmod(eye_m.z, GUST_PERIOD_M),
             fmod(finite_or_zero(frm->look.clock_s), GUST_PERIOD_S));
    if (frm->imagery) {
        bind_imagery(frm, around_eye_m(frm, grids[LAYER_SCRUB].reach_m));
    }
    for (int slice = 0; slice < frm->depth.count; slice++) {
        frame_use_slice(frm, slice, true);
        for (const sent_list *sent = self->sent; sent < self->sent + LIST_CASTERS; sent++) {
            for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
                const int *run = sent->runs[slice][mesh];
                if (run[0] < run[1]) {
                    use_list(self, sent, frm);
                    bind_ground(ctx, frm,
                                grids[mesh == KIND_TUFT ? LAYER_GRASS : LAYER_SCRUB].reach_m);
                    draw_run(self, gl, mesh, run);
                }
            }
        }
    }
}

const render_pass SCATTER_PASS = {
    SCARP_PASS_SCATTER,
    {&SCATTER_PROGRAM, &CASTER_PROGRAM, &BUILDING_PROGRAM, &BUILDING_CASTER_PROGRAM},
    sizeof(scatter),
    update,
    plan,
    .draw[STAGE_GEOMETRY] = draw,
    .free = free_scatter};
