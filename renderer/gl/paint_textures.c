#include "gl/paint_textures.h"

#include "base/angles.h"
#include "base/random.h"
#include "base/status.h"
#include "gl/driver.h"
#include "gl/uniforms.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT_PX = 4096, BUILT_IN_PX = 128 };

/// Cellular noise (Worley 1996): stones with their own shade, and joints between them.
typedef struct paint_recipe {
    uint8_t colour[3];
    int cells; ///< Across the tile.
    double tile_m;
    double jitter;   ///< 0 lays the cells in a grid.
    double contrast; ///< Between stones.
    double relief;   ///< The depth and darkness of the joints.
} paint_recipe;

static const paint_recipe BUILT_IN[PAINT_LAYERS] = {
    {{128, 121, 105}, 32, 1.5, 1, 0.3, 0.4},   // Gravel.
    {{68, 68, 66}, 64, 1.2, 1, 0.25, 0.15},    // Asphalt.
    {{98, 83, 63}, 32, 2, 1, 0.14, 0.15},      // Earth.
    {{178, 160, 124}, 64, 1.5, 1, 0.07, 0.05}, // Sand.
    {{116, 113, 108}, 8, 1.4, 0.55, 0.2, 1},   // Cobbles.
    {{146, 144, 138}, 4, 3, 0, 0.06, 0.5},     // Paving.
    {{74, 102, 46}, 64, 2.5, 1, 0.25, 0.2},    // Lawn.
    {{212, 218, 226}, 16, 3, 1, 0.02, 0.03},   // Snow.
};

static void create_array(paint_textures *self, int count, int size_px) {
    self->count = count;
    glGenTextures(1, &self->array);
    glBindTexture(GL_TEXTURE_2D_ARRAY, self->array);
    driver_reset_unpack(4);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, size_px, size_px, 2 * count, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void upload(int array_layer, int size_px, const void *pixels) {
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, array_layer, size_px, size_px, 1, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
}

static scarp_status check_paints(const scarp_paint *paints, int count, scarp_error *error) {
    if (count < 0 || count > PAINT_LAYERS || (count > 0 && !paints)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "scarp_renderer_desc.paint_count must be from 0 to 8, with as many paints");
    }
    for (int i = 0; i < count; i++) {
        const scarp_paint *own = &paints[i];
        const char *problem = NULL;
        if (!own->albedo) {
            problem = "albedo is NULL";
        } else if (own->size_px < 1 || own->size_px > SIZE_LIMIT_PX ||
                   own->size_px != paints->size_px) {
            problem = "size_px must be from 1 to 4096, and the same in every paint";
        } else if (own->tile_m != 0 && !(own->tile_m >= 1e-3 && own->tile_m <= 1e6)) {
            problem = "tile_m must be from 1 mm to 1,000 km";
        }
        if (problem) {
            return fail(error, SCARP_BAD_ARGUMENT, "scarp_renderer_desc.paints[%d].%s", i, problem);
        }
    }
    return SCARP_OK;
}

scarp_status paint_textures_init(paint_textures *self, const scarp_paint *paints, int count,
                                 scarp_error *error) {
    scarp_status status = check_paints(paints, count, error);
    if (status != SCARP_OK || count == 0) {
        return status;
    }
    int size_px = paints->size_px;
    size_t bytes = 4 * (size_t)size_px * (size_t)size_px;
    uint8_t *level_normals = malloc(bytes);
    if (!level_normals) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for the paints");
    }
    memset(level_normals, 128, bytes);
    create_array(self, count, size_px);
    for (int i = 0; i < count; i++) {
        self->tiles_m[i] = paints[i].tile_m > 0 ? paints[i].tile_m : 4;
        upload(2 * i, size_px, paints[i].albedo);
        upload(2 * i + 1, size_px, paints[i].normal ? paints[i].normal : level_normals);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    free(level_normals);
    return SCARP_OK;
}

typedef struct stone {
    double distance, shade;
    scarp_vec2 outward;
} stone;

static void make_pixel(const paint_recipe *recipe, int col, int row, uint8_t albedo[4],
                       uint8_t normal[4]) {
    int cells = recipe->cells;
    scarp_vec2 at = {(col + 0.5) * cells / BUILT_IN_PX, (row + 0.5) * cells / BUILT_IN_PX};
    stone nearest = {.distance = INFINITY};
    double second = INFINITY;
    for (int i = 0; i < 9; i++) {
        int x = (int)at.x + i % 3 - 1;
        int z = (int)at.z + i / 3 - 1;
        rng_state rng = rng_fork((rng_state){0}, (x + cells) % cells * cells + (z + cells) % cells);
        stone own = {.shade = rng_uniform(&rng, -1, 1)};
        own.outward.x = at.x - x - 0.5 - recipe->jitter * rng_uniform(&rng, -0.5F, 0.5F);
        own.outward.z = at.z - z - 0.5 - recipe->jitter * rng_uniform(&rng, -0.5F, 0.5F);
        own.distance = sqrt(own.outward.x * own.outward.x + own.outward.z * own.outward.z);
        second = fmin(second, fmax(own.distance, nearest.distance));
        nearest = own.distance < nearest.distance ? own : nearest;
    }
    double joint = recipe->relief * clamp(1 - (second - nearest.distance) * 40 / (cells + 4), 0, 1);
    rng_state grain = rng_fork((rng_state){1}, row * BUILT_IN_PX + col);
    double gain = (1 + recipe->contrast * (nearest.shade + rng_uniform(&grain, -0.4F, 0.4F))) *
                  (1 - 0.4 * joint);
    for (int i = 0; i < 3; i++) {
        albedo[i] = (uint8_t)clamp(recipe->colour[i] * gain, 0, 255);
    }
    double lean = 127 * (0.4 * recipe->relief * recipe->jitter + 0.6 * joint);
    normal[0] = (uint8_t)clamp(128 + lean * nearest.outward.x, 0, 255);
    normal[1] = (uint8_t)clamp(128 - lean * nearest.outward.z, 0, 255);
    albedo[3] = normal[2] = normal[3] = 255;
}

void paint_textures_complete(paint_textures *self) {
    if (self->array) {
        return;
    }
    create_array(self, PAINT_LAYERS, BUILT_IN_PX);
    for (int i = 0; i < PAINT_LAYERS; i++) {
        uint8_t pixels[2][BUILT_IN_PX * BUILT_IN_PX][4];
        for (int j = 0; j < BUILT_IN_PX * BUILT_IN_PX; j++) {
            make_pixel(&BUILT_IN[i], j % BUILT_IN_PX, j / BUILT_IN_PX, pixels[0][j], pixels[1][j]);
        }
        self->tiles_m[i] = BUILT_IN[i].tile_m;
        upload(2 * i, BUILT_IN_PX, pixels[0]);
        upload(2 * i + 1, BUILT_IN_PX, pixels[1]);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
}

void paint_textures_free(paint_textures *self) {
    glDeleteTextures(1, &self->array);
}

void paint_textures_bind(const paint_textures *self, scarp_vec3 eye_m, gl_state *gl) {
    float mappings[PAINT_LAYERS][3];
    for (int i = 0; i < PAINT_LAYERS; i++) {
        double tile_m = self->tiles_m[i < self->count ? i : self->count - 1];
        mappings[i][0] = (float)fmod(eye_m.x / tile_m, 1);
        mappings[i][1] = (float)fmod(eye_m.z / tile_m, 1);
        mappings[i][2] = (float)(1 / tile_m);
    }
    set_vec3s(gl, "u_paint_mappings", PAINT_LAYERS, mappings[0]);
    state_bind_texture(gl, UNIT_PAINTS, GL_TEXTURE_2D_ARRAY, self->array);
}
