#include "scatter/scatter.h"

#include "base/status.h"
#include "gl/model.h"
#include "gl/object_transform.h"
#include "gl/render_texture.h"
#include "scatter/atlas.h"
#include "scatter/draw_list.h"
#include "shading/passes.h"

#include <stdlib.h>

/// How far each storey is seen at medium quality.
static const float REACH_M[] = {[STOREY_GRASS] = 28, [STOREY_SCRUB] = 140, [STOREY_TREES] = 650};

/// Gusts repeat over this distance, and within this time.
#define GUST_PERIOD_M 256.0
#define GUST_PERIOD_S 64.0

enum { VERTICES_PER_INSTANCE = 1024, LAST_MIPMAP = 5 };

struct scatter {
    plots fields[STOREY_COUNT];
    biome sown_for;
    bool is_current; ///< It has seen every update of the levels since it was sown.
    bool is_behind;
    model models[LIST_COUNT];
    GLuint atlas, buffer, buffer_texture;
    roster seen;
};

static bool store_form(model *made, const shape *from) {
    return model_init(made, from, 1 + VERTICES_PER_INSTANCE / from->vertex_count);
}

static bool make_forms(scatter *self, atlas *sheet, shape *scratch, const noise_table *noise) {
    atlas_paint(sheet, noise);
    for (int list = 0; list < LIST_COUNT; list++) {
        form which = (form)(list % FORM_COUNT);
        scratch->vertex_count = scratch->triangle_count = 0;
        (list < FORM_COUNT ? form_add : form_add_far)(scratch, which);
        if (!store_form(&self->models[list], scratch)) {
            return false;
        }
        if (list < FAR_FORM_COUNT) {
            atlas_paint_far(sheet, which, scratch);
        }
    }
    bind_texture(UNIT_PATTERN, 0);
    self->atlas = canvas_texture(GL_RGBA8, ATLAS_WIDTH, ATLAS_HEIGHT, GL_REPEAT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ATLAS_WIDTH, ATLAS_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                    sheet->texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LAST_MIPMAP);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    return true;
}

static scatter *create(const noise_table *noise) {
    scatter *self = calloc(1, sizeof *self);
    atlas *sheet = calloc(1, sizeof *sheet);
    shape *scratch = calloc(1, sizeof *scratch);
    bool made = self && sheet && scratch && make_forms(self, sheet, scratch, noise);
    free(sheet);
    free(scratch);
    for (int i = 0; made && i < STOREY_COUNT; i++) {
        double most_m = REACH_M[i] * quality_of(SCARP_QUALITY_HIGH).scatter_reach;
        made = plots_init(&self->fields[i], (storey)i, most_m);
    }
    if (!made) {
        scatter_destroy(self);
        return NULL;
    }
    glGenBuffers(1, &self->buffer);
    glGenTextures(1, &self->buffer_texture);
    return self;
}

void scatter_destroy(scatter *things) {
    if (things) {
        for (int i = 0; i < STOREY_COUNT; i++) {
            plots_free(&things->fields[i]);
        }
        for (int i = 0; i < LIST_COUNT; i++) {
            model_free(&things->models[i]);
        }
        glDeleteTextures(1, &things->atlas);
        glDeleteTextures(1, &things->buffer_texture);
        glDeleteBuffers(1, &things->buffer);
        free(things);
    }
}

static float reach_m(const full_look *owner, int which) {
    return REACH_M[which] * owner->pays_for.scatter_reach;
}

static bool is_wanted(const full_look *owner, const frame *now) {
    const scarp_look *look = &now->look;
    return look->shading == SCARP_SHADING_FULL && !look->no_scatter && !is_map(look) &&
           owner->materials.finest <= owner->materials.coarsest &&
           -now->mesh->high_m * now->view.exaggeration < reach_m(owner, STOREY_TREES);
}

static void send_instances(const scatter *self) {
    glBindBuffer(GL_TEXTURE_BUFFER, self->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)sizeof(instance) * self->seen.total, NULL,
                 GL_STREAM_DRAW);
    GLintptr offset = 0;
    for (int list = 0; list < LIST_COUNT; list++) {
        GLsizeiptr bytes = (GLsizeiptr)sizeof(instance) * self->seen.counts[list];
        glBufferSubData(GL_TEXTURE_BUFFER, offset, bytes, self->seen.lists[list]);
        offset += bytes;
    }
}

static bool use_program(full_look *owner, const frame *now, scarp_error *error) {
    return shaders_use(&owner->programs, SHADER_SCATTER, now->imagery ? WITH_IMAGERY : 0, error);
}

static void gather(scatter *self, const full_look *owner, const frame *now, bool wait) {
    sowing how = {{&now->heights->map, now->heights->reliefs}, &owner->land, &owner->noise};
    bool is_current = self->is_current && biome_equals(&self->sown_for, &owner->land);
    for (int i = 0; i < STOREY_COUNT; i++) {
        plots *field = &self->fields[i];
        if (!is_current) {
            plots_forget(field);
        }
        self->is_behind |= plots_update(field, &how, now->mesh->eye_m, reach_m(owner, i), wait);
        roster_add(&self->seen, field, &now->view, reach_m(owner, i),
                   owner->pays_for.scatter_reach);
    }
    self->sown_for = owner->land;
}

bool scatter_update(scatter **things, full_look *owner, const frame *now, bool wait,
                    scarp_error *error) {
    bool wanted = is_wanted(owner, now);
    if (wanted && !*things) {
        *things = create(&owner->noise);
        if (!*things) {
            fail(error, SCARP_NO_MEMORY, "not enough memory for plants and stones");
            return false;
        }
    }
    scatter *self = *things;
    if (!self) {
        return true;
    }
    roster_clear(&self->seen);
    self->is_behind = false;
    if (wanted) {
        gather(self, owner, now, wait);
    }
    self->is_current = wanted;
    if (self->seen.total == 0) {
        return true;
    }
    send_instances(self);
    return use_program(owner, now, error);
}

bool scatter_is_behind(const scatter *things) {
    return things && things->is_behind;
}

static scarp_area around_eye_m(const frame *now, double radius_m) {
    scarp_vec3 eye_m = now->view.eye_m;
    return (scarp_area){{eye_m.x - radius_m, eye_m.z - radius_m},
                        {eye_m.x + radius_m, eye_m.z + radius_m}};
}

// Binds the finest painted ground that covers an area. Trees make no use of it.
static void bind_ground(full_look *owner, const frame *now, scarp_area area_m) {
    const coats *painted = &owner->materials;
    const level *levels = now->heights->map.levels;
    int index = painted->finest;
    while (index < painted->coarsest &&
           !footing_covers(&levels[index], painted->levels[index].baked, area_m)) {
        index++;
    }
    float mapping[4];
    level_mapping(&levels[index], now->view.eye_m, mapping);
    glUniform4fv(uniform(&owner->programs, "u_ground_mapping"), 1, mapping);
    bind_texture(UNIT_LIGHT, painted->levels[index].light);
    bind_texture(UNIT_GROUND, painted->levels[index].ground);
}

// The same for the imagery. Where none is resident, its area is empty.
static void bind_imagery(shaders *programs, const frame *now, scarp_area area_m) {
    const clipmap *map = &now->imagery->map;
    scarp_vec3 eye_m = now->view.eye_m;
    for (int i = 0; i < map->level_count; i++) {
        const level *lv = &map->levels[i];
        if (footing_covers(lv, lv->valid, area_m)) {
            float mapping[4];
            level_mapping(lv, eye_m, mapping);
            glUniform4fv(uniform(programs, "u_image_mapping"), 1, mapping);
            scarp_area held_m = level_area_m(lv, lv->valid);
            set_vec4(programs, "u_image_m", held_m.min.x - eye_m.x, held_m.min.z - eye_m.z,
                     held_m.max.x - eye_m.x, held_m.max.z - eye_m.z);
            bind_texture(UNIT_IMAGE, now->imagery->textures[i].name);
            return;
        }
    }
    set_vec4(programs, "u_image_m", 0, 0, 0, 0);
    bind_texture(UNIT_IMAGE, 0);
}

static void set_up_list(full_look *owner, const frame *now, int list) {
    shaders *programs = &owner->programs;
    form which = (form)(list % FORM_COUNT);
    bind_ground(
        owner, now,
        around_eye_m(now, reach_m(owner, which == FORM_TUFT ? STOREY_GRASS : STOREY_SCRUB)));
    glUniform1i(uniform(programs, "u_form"), (GLint)which);
    set_vec2(programs, "u_far", list >= FORM_COUNT, form_radius(which));
}

static bool is_in_slice(const instance *own, const frame *now, int slice) {
    const float *ahead = now->view.ahead;
    float depth_m = own->foot_m[0] * ahead[0] + own->foot_m[2] * ahead[2] +
                    own->foot_m[1] * now->view.exaggeration * ahead[1];
    const depth_slice *range = &now->depth.slices[slice];
    return depth_m + 2 * own->height_m > range->near_m &&
           depth_m - 2 * own->height_m < range->far_m;
}

static int draw_run(shaders *programs, const model *mesh, int first, int count) {
    int whole = count / mesh->copies;
    int rest = count % mesh->copies;
    if (whole > 0) {
        glUniform2i(uniform(programs, "u_run"), first, mesh->copies);
        model_draw(mesh, mesh->copies, whole);
    }
    if (rest > 0) {
        glUniform2i(uniform(programs, "u_run"), first + count - rest, mesh->copies);
        model_draw(mesh, rest, 1);
    }
    return (whole > 0) + (rest > 0);
}

static int draw_slice(const scatter *self, full_look *owner, const frame *now, int slice) {
    int calls = 0;
    int first = 0;
    stage(&owner->programs, now, slice);
    for (int list = 0; list < LIST_COUNT; first += self->seen.counts[list++]) {
        const instance *all = self->seen.lists[list];
        int from = 0;
        int to = self->seen.counts[list];
        while (from < to && !is_in_slice(&all[from], now, slice)) {
            from++;
        }
        while (from < to && !is_in_slice(&all[to - 1], now, slice)) {
            to--;
        }
        if (from < to) {
            set_up_list(owner, now, list);
            calls += draw_run(&owner->programs, &self->models[list], first + from, to - from);
        }
    }
    return calls;
}

int scatter_draw(const scatter *things, full_look *owner, const frame *now) {
    if (!things || things->seen.total == 0 || !use_program(owner, now, NULL)) {
        return 0;
    }
    shaders *programs = &owner->programs;
    scarp_vec3 eye_m = now->view.eye_m;
    set_vec2(programs, "u_wind_m_s", sane(now->look.wind_m_s.x), sane(now->look.wind_m_s.z));
    set_vec3(programs, "u_gusts", fmod(eye_m.x, GUST_PERIOD_M), fmod(eye_m.z, GUST_PERIOD_M),
             fmod(sane(now->look.clock_s), GUST_PERIOD_S));
    set_float(programs, "u_desert", owner->land.ground == SCARP_GROUND_DESERT);
    if (now->imagery) {
        bind_imagery(programs, now, around_eye_m(now, reach_m(owner, STOREY_TREES)));
    }
    bind_texture(UNIT_PATTERN, things->atlas);
    glActiveTexture(GL_TEXTURE0 + UNIT_INSTANCES);
    glBindTexture(GL_TEXTURE_BUFFER, things->buffer_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, things->buffer);
    int calls = 0;
    for (int slice = 0; slice < now->depth.count; slice++) {
        calls += draw_slice(things, owner, now, slice);
    }
    return calls;
}
