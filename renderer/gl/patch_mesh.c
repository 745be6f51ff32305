// The GPU mesh's side of terrain_mesh.h: one fixed patch, and a list of instances in every frame.
#include "gl/terrain_mesh.h"

#include "gl/bake.h"
#include "mesh/patches/patch_selection.h"

#include <stdlib.h>
#include <string.h>

enum { VERTICES, CORNERS, INSTANCES, BUFFER_COUNT };

/// The attributes of shaders/mesh/patch.glsl.
enum { VERTEX_ATTRIBUTE, PATCH_ATTRIBUTE, MORPH_ATTRIBUTE };

/// A window is at least this many patches wide, or its LOD range would be too small to use.
enum { PATCHES_PER_WINDOW = 32 };

typedef struct patch_mesh {
    terrain_mesh base;
    const clipmap *heights;
    const wrap_texture *textures;
    int cells;
    patch_errors errors[MAX_LEVELS];
    patch_selection chosen;
    GLuint buffers[BUFFER_COUNT];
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

static bool allocate(terrain_mesh *mesh, int index, level *lv) {
    patch_mesh *self = (patch_mesh *)mesh;
    return patch_errors_allocate(&self->errors[index], lv, self->cells);
}

static void heights_written(terrain_mesh *mesh, int index, const level *lv, scarp_box box) {
    patch_errors_update(&((patch_mesh *)mesh)->errors[index], lv, box);
}

static bool select_patches(terrain_mesh *mesh, const mesh_input *input) {
    patch_mesh *self = (patch_mesh *)mesh;
    if (!patch_select(&self->chosen, input, self->errors, &mesh->selection)) {
        return false;
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[INSTANCES]);
    terrain_mesh_send(mesh, GL_ARRAY_BUFFER, self->chosen.count * sizeof(patch),
                      self->chosen.patches);
    return true;
}

/// Binds the level that gives a batch's vertices their heights, and the one that it blends into.
static void bind_heights(const patch_mesh *self, int range, program_cache *programs) {
    const patch_lod *lod = &self->chosen.lod;
    bool has_next = range < lod->ranges.count - 1;
    int levels[4][4];
    for (int next = 0; next < 2; next++) {
        int shift = range + (next && has_next);
        int index = lod->ranges.ranges[shift].index;
        const level *lv = &self->heights->levels[index];
        scarp_texel origin = lod->levels[shift].origin;
        window_of(lv->valid, lv->bounds.size_texels, levels[next]);
        memcpy(
            levels[2 + next],
            (int[]){(int)(origin.x - lv->valid.min.x), (int)(origin.z - lv->valid.min.z), shift, 0},
            sizeof levels[0]);
        bind_texture(programs, next ? UNIT_NEXT_PATCH_HEIGHTS : UNIT_PATCH_HEIGHTS,
                     self->textures[index].name);
    }
    set_uniform(programs, "u_patch_levels", GL_INT_VEC4, 4, levels);
    const lod_range *own = &lod->ranges.ranges[range];
    bool ends = isfinite(own->end_m);
    float per_m = ends ? 1 / (own->end_m - own->blend_m) : 0;
    set_vec3(programs, "u_patch_blend", per_m, ends ? -own->blend_m * per_m : 0,
             range == 0 ? lod->least_blend : 0);
}

static void draw(terrain_mesh *mesh, const batch *part, program_cache *programs) {
    const patch_mesh *self = (patch_mesh *)mesh;
    const patch_lod *lod = &self->chosen.lod;
    float eye_y_m = (float)lod->eye_y_m;
    set_ivec2(programs, "u_patch_eye", lod->eye_x, lod->eye_z);
    set_vec4(programs, "u_patch_units", lod->eye_rest[0], lod->eye_rest[1], lod->unit_m[0],
             lod->unit_m[1]);
    set_vec2(programs, "u_patch_eye_y_m", eye_y_m, lod->eye_y_m - eye_y_m);
    set_vec4s(programs, "u_patch_metric", 2, (const float *)&lod->ranges.metric);
    bind_heights(self, part->variant, programs);

    // OpenGL 4.1 has no base instance.
    size_t first = part->first * sizeof(patch);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[INSTANCES]);
    glVertexAttribIPointer(PATCH_ATTRIBUTE, 4, GL_INT, sizeof(patch), (const void *)first);
    glVertexAttribPointer(MORPH_ATTRIBUTE, 1, GL_FLOAT, GL_FALSE, sizeof(patch),
                          (const void *)(first + offsetof(patch, morph)));
    glDrawElementsInstanced(GL_TRIANGLES, 3 * self->cells * self->cells, GL_UNSIGNED_SHORT, NULL,
                            (GLsizei)part->count);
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

terrain_mesh *patch_mesh_create(int size_texels, const clipmap *heights,
                                const wrap_texture *textures) {
    static const terrain_mesh_ops OPS = {destroy, allocate, heights_written, select_patches, draw,
                                         NULL,    NULL};
    patch_mesh *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->base.ops = &OPS;
    self->base.features = WITH_PATCHES;
    self->base.sizes = (size_rule){PATCHES_PER_WINDOW * MAX_PATCH_CELLS, .has_half_steps = true,
                                   .is_unpadded = true};
    self->heights = heights;
    self->textures = textures;
    self->cells = size_texels ? (int)min_i64(size_texels / PATCHES_PER_WINDOW, MAX_PATCH_CELLS)
                              : MAX_PATCH_CELLS;
    glGenBuffers(BUFFER_COUNT, self->buffers);
    glGenVertexArrays(1, &self->base.arrays);
    glBindVertexArray(self->base.arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[VERTICES]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[CORNERS]);
    send_patch(self->cells);
    glVertexAttribIPointer(VERTEX_ATTRIBUTE, 4, GL_BYTE, 0, NULL);
    for (GLuint attribute = VERTEX_ATTRIBUTE; attribute <= MORPH_ATTRIBUTE; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute != VERTEX_ATTRIBUTE);
    }
    glBindVertexArray(0);
    return &self->base;
}
