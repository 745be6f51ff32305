// The GPU mesh's side of terrain_mesh.h: one fixed patch, and a list of instances.
// A worker measures new heights and chooses the next frame's patches while this one is drawn.
#include "gl/terrain_mesh.h"

#include "gl/bake.h"
#include "gl/uniforms.h"
#include "mesh/patch_selection.h"

#include <stdlib.h>
#include <string.h>

enum { VERTICES, CORNERS, INSTANCES, BUFFER_COUNT };

/// The attributes of shaders/mesh/patch.glsl.
enum { VERTEX_ATTRIBUTE, PATCH_ATTRIBUTE, MORPH_ATTRIBUTE };

/// A window is at least this many patches wide, or its LOD range would be too small to use.
enum { PATCHES_PER_WINDOW = 32 };

/// More new heights than this are measured at once, as while a view loads.
enum { MOST_UNMEASURED = 256, MOST_UNMEASURED_TEXELS = 1 << 18 };

typedef struct written_box {
    int index;
    scarp_box texels, held;
} written_box;

typedef struct patch_mesh {
    terrain_mesh base;
    const level *levels;
    const wrap_texture *textures;
    int cells;
    GLuint buffers[BUFFER_COUNT];
    patch_lod drawn;

    // What follows is the worker's between updates.
    patch_errors errors[MAX_LEVELS];
    written_box unmeasured[MOST_UNMEASURED];
    int unmeasured_count;
    int64_t unmeasured_texels;
    patch_selection chosen;
    mesh_selection planned; ///< With the next two, the latest choice.
    projection view;
    focus centre;
    bool is_usable; ///< No height under it has changed.
    bool has_news;  ///< Heights have arrived since.
    bool is_sent;
} patch_mesh;

static void destroy(terrain_mesh *mesh) {
    patch_mesh *self = (patch_mesh *)mesh;
    for (int i = 0; i < MAX_LEVELS; i++) {
        patch_errors_free(&self->errors[i]);
    }
    patch_selection_free(&self->chosen);
    glDeleteBuffers(BUFFER_COUNT, self->buffers);
    glDeleteVertexArrays(1, &mesh->arrays);
    free(self);
}

static void measure(patch_mesh *self) {
    for (int i = 0; i < self->unmeasured_count; i++) {
        const written_box *own = &self->unmeasured[i];
        patch_errors_update(&self->errors[own->index], &self->levels[own->index], own->held,
                            own->texels);
    }
    self->unmeasured_count = 0;
    self->unmeasured_texels = 0;
}

static bool allocate(terrain_mesh *mesh, int index, level *lv) {
    patch_mesh *self = (patch_mesh *)mesh;
    int kept = 0;
    for (int i = 0; i < self->unmeasured_count; i++) {
        self->unmeasured[kept] = self->unmeasured[i];
        kept += self->unmeasured[i].index != index;
    }
    self->unmeasured_count = kept;
    self->levels = lv - index;
    self->is_usable = false;
    return patch_errors_allocate(&self->errors[index], lv, self->cells);
}

static void heights_written(terrain_mesh *mesh, int index, const level *lv, scarp_box box) {
    patch_mesh *self = (patch_mesh *)mesh;
    self->has_news = true;
    self->is_usable &= box_is_empty(box_intersect(box, lv->valid)); // Or else it is an edit.
    self->unmeasured[self->unmeasured_count++] = (written_box){index, box, level_held_box(lv)};
    self->unmeasured_texels += box_area(box);
    if (self->unmeasured_count == MOST_UNMEASURED ||
        self->unmeasured_texels > MOST_UNMEASURED_TEXELS) {
        measure(self);
    }
}

static bool choose(patch_mesh *self, const mesh_input *input) {
    measure(self);
    self->view = *input->view;
    self->centre = *input->centre;
    self->has_news = self->is_sent = false;
    return self->is_usable = patch_select(&self->chosen, input, self->errors, &self->planned);
}

/// Whether the latest choice is the one that this view would get.
static bool is_exact(const patch_mesh *self, const projection *view) {
    return !self->has_news && self->view.margin_m == 0 && projection_is_near(&self->view, view, 0);
}

static void plan(terrain_mesh *mesh, const mesh_input *input) {
    patch_mesh *self = (patch_mesh *)mesh;
    bool lasts = input->view->margin_m > 0
                     ? !self->has_news && projection_is_near(&self->view, input->view, 0.5)
                     : is_exact(self, input->view);
    if (!self->is_usable || !lasts) {
        choose(self, input);
    }
}

static bool serves(const patch_mesh *self, const mesh_input *input) {
    mesh_input then = {&self->view, &self->centre, input->heights, input->imagery, input->may_lag};
    return self->is_usable && self->chosen.count > 0 &&
           (input->may_lag ? projection_is_near(&self->view, input->view, 1)
                           : is_exact(self, input->view)) &&
           mesh_selection_holds(&self->planned, &then) && patch_lod_holds(&self->chosen.lod, &then);
}

static bool select_patches(terrain_mesh *mesh, const mesh_input *input) {
    patch_mesh *self = (patch_mesh *)mesh;
    if (!serves(self, input) && !choose(self, input)) {
        return false;
    }
    mesh_selection_move(&mesh->selection, &self->planned, input);
    if (self->chosen.count > 0) {
        self->drawn = self->chosen.lod;
        lod_ranges_move(&self->drawn.ranges, self->view.eye_m, input->view->eye_m);
        patch_lod_place_eye(&self->drawn, input->heights, input->view->eye_m);
    }
    if (!self->is_sent) {
        glBindBuffer(GL_ARRAY_BUFFER, self->buffers[INSTANCES]);
        terrain_mesh_send(mesh, GL_ARRAY_BUFFER, self->chosen.count * sizeof(patch),
                          self->chosen.patches);
        self->is_sent = true;
    }
    return true;
}

/// Binds the level that gives a batch's vertices their heights, and the one that it blends into.
static void bind_heights(const patch_mesh *self, int range, struct batch_block *block) {
    const patch_lod *lod = &self->drawn;
    bool has_next = range < lod->ranges.count - 1;
    for (int next = 0; next < 2; next++) {
        int shift = range + (next && has_next);
        int index = lod->ranges.ranges[shift].index;
        const level *lv = &self->levels[index];
        scarp_texel origin = lod->levels[shift].origin;
        window_of(lv->valid, lv->bounds.size_texels, block->u_patch_levels[next]);
        int *placement = block->u_patch_levels[2 + next];
        placement[0] = (int)(origin.x - lv->valid.min.x);
        placement[1] = (int)(origin.z - lv->valid.min.z);
        placement[2] = shift;

        bind_texture(self->base.gl, next ? UNIT_NEXT_PATCH_HEIGHTS : UNIT_PATCH_HEIGHTS,
                     self->textures[index].name);
    }
    const lod_range *own = &lod->ranges.ranges[range];
    bool ends = isfinite(own->end_m);
    float per_m = ends ? 1 / (own->end_m - own->blend_m) : 0;
    put3(block->u_patch_blend, per_m, ends ? -own->blend_m * per_m : 0,
         range == 0 ? lod->least_blend : 0);
}

static void point_at_instances(const patch_mesh *self, uint32_t first) {
    size_t offset = first * sizeof(patch);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[INSTANCES]);
    glVertexAttribIPointer(PATCH_ATTRIBUTE, 4, GL_INT, sizeof(patch), (const void *)offset);
    glVertexAttribPointer(MORPH_ATTRIBUTE, 1, GL_FLOAT, GL_FALSE, sizeof(patch),
                          (const void *)(offset + offsetof(patch, morph)));
}

static void draw(terrain_mesh *mesh, const batch *part, struct batch_block *block) {
    const patch_mesh *self = (patch_mesh *)mesh;
    const patch_lod *lod = &self->drawn;
    float eye_y_m = (float)lod->eye_y_m;
    block->u_patch_eye[0] = lod->eye_x;
    block->u_patch_eye[1] = lod->eye_z;
    put4(block->u_patch_units, lod->eye_rest[0], lod->eye_rest[1], lod->unit_m[0], lod->unit_m[1]);
    put2(block->u_patch_eye_y_m, eye_y_m, lod->eye_y_m - eye_y_m);
    memcpy(block->u_patch_metric, &lod->ranges.metric, sizeof block->u_patch_metric);
    bind_heights(self, part->variant, block);
    state_send_block(mesh->gl, BLOCK_BATCH, block, sizeof *block);
    state_use_arrays(mesh->gl, mesh->arrays);
    if (!GLAD_GL_ARB_base_instance) {
        point_at_instances(self, part->first);
    }
    state_draw_indexed(mesh->gl, (indexed_draw){GL_UNSIGNED_SHORT, 0, 3 * self->cells * self->cells,
                                                (int)part->count,
                                                GLAD_GL_ARB_base_instance ? part->first : 0});
}

/// The vertex that is `u` cells along a patch's first side, and `v` along its second.
static uint16_t vertex_index(int cells, int u, int v) {
    return (uint16_t)(v * (cells + 1) - v * (v - 1) / 2 + u);
}

/// A patch is cut like the source's cells: its diagonals join vertices whose `u + v` is even. The
/// other vertices are the ones that its parent lacks.
static void send_patch(int cells) {
    enum { MOST_VERTICES = (MAX_PATCH_CELLS + 1) * (MAX_PATCH_CELLS + 2) / 2 };
    int8_t vertices[MOST_VERTICES][4];
    uint16_t corners[MAX_PATCH_CELLS * MAX_PATCH_CELLS][3];
    int count = 0;
    for (int v = 0; v <= cells; v++) {
        for (int u = 0; u + v <= cells; u++) {
            int is_new = (u + v) & 1;
            memcpy(vertices[vertex_index(cells, u, v)],
                   (int8_t[]){(int8_t)u, (int8_t)v, (int8_t)(is_new & u), (int8_t)(is_new & v)}, 4);
            // The corners of the cell, counter-clockwise, starting at an end of its diagonal.
            const uint16_t around[] = {vertex_index(cells, u, v), vertex_index(cells, u + 1, v),
                                       vertex_index(cells, u + 1, v + 1),
                                       vertex_index(cells, u, v + 1)};
            for (int half = 0; half < 2 && u + v + half < cells; half++) {
                for (int i = 0; i < 3; i++) {
                    corners[count][i] = around[(3 * is_new + 2 * half + i) % 4];
                }
                count++;
            }
        }
    }
    glBufferData(GL_ARRAY_BUFFER,
                 (GLsizeiptr)sizeof *vertices * (vertex_index(cells, 0, cells) + 1), vertices,
                 GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizeof *corners * count, corners,
                 GL_STATIC_DRAW);
}

terrain_mesh *patch_mesh_create(gl_state *gl, int size_texels, const wrap_texture *textures) {
    static const terrain_mesh_ops OPS = {destroy,        allocate, heights_written,
                                         select_patches, plan,     draw};
    patch_mesh *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->base.ops = &OPS;
    self->base.gl = gl;
    self->base.sizes = (size_rule){PATCHES_PER_WINDOW * MAX_PATCH_CELLS, .has_half_steps = true,
                                   .is_unpadded = true};

    self->textures = textures;
    self->cells = size_texels ? (int)min_i64(size_texels / PATCHES_PER_WINDOW, MAX_PATCH_CELLS)
                              : MAX_PATCH_CELLS;
    glGenBuffers(BUFFER_COUNT, self->buffers);
    glGenVertexArrays(1, &self->base.arrays);
    state_use_arrays(gl, self->base.arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[VERTICES]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[CORNERS]);
    send_patch(self->cells);
    glVertexAttribIPointer(VERTEX_ATTRIBUTE, 4, GL_BYTE, 0, NULL);
    for (GLuint attribute = VERTEX_ATTRIBUTE; attribute <= MORPH_ATTRIBUTE; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute != VERTEX_ATTRIBUTE);
    }
    point_at_instances(self, 0);
    state_use_arrays(gl, 0);
    return &self->base;
}
