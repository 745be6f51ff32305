#include "shading/material_bake.h"

#include "base/box.h"
#include "gl/render_texture.h"

#include <string.h>

/// Every scale at which the shaders read the noise repeats within this.
#define NOISE_PERIOD_M 131072.0

/// Half the angle of a shadow's soft edge: about twice the real sun's, as haze widens it.
#define PENUMBRA_RAD 0.01

/// A wrapping texture that a pass reads.
typedef struct window {
    scarp_box valid;
    int size_texels;
    double scale; ///< Its texels for each of the target's: 0.5, 1 or 2.
} window;

// The texels of the shelter texture that lie in a box of its level.
static scarp_box halved(scarp_box box) {
    return (scarp_box){{ceil_div(box.min.x, 2), ceil_div(box.min.z, 2)},
                       {ceil_div(box.max.x, 2), ceil_div(box.max.z, 2)}};
}

// One axis of `window` in material_bake.glsl: where the corner lies, and the least and greatest
// place.
static void see_axis(const window *seen, int64_t corner, int64_t min, int64_t max, float out[3]) {
    int64_t whole = seen->scale < 1 ? floor_div(corner, 2) : corner * (int64_t)seen->scale;
    double rest = seen->scale < 1 ? 0.5 * (double)floor_mod(corner, 2) : 0;
    out[0] =
        (float)(((double)floor_mod(whole, seen->size_texels) + rest + 0.5) / seen->size_texels);
    out[1] = (float)(((double)(min - whole) - rest) / seen->scale);
    out[2] = (float)(((double)(max - 1 - whole) - rest) / seen->scale);
}

// Paints `box` of a wrapping target, cut at its seams, given the heights' and a shelter's windows.
static void paint(shaders *programs, scarp_box box, int size_texels, const window windows[2]) {
    float frames[2][4];
    float valids[2][4];
    for (int i = 0; i < 2; i++) {
        float x[3];
        float z[3];
        see_axis(&windows[i], box.min.x, windows[i].valid.min.x, windows[i].valid.max.x, x);
        see_axis(&windows[i], box.min.z, windows[i].valid.min.z, windows[i].valid.max.z, z);
        float step = (float)windows[i].scale / (float)windows[i].size_texels;
        memcpy(frames[i], (float[]){x[0], z[0], step, step}, sizeof frames[i]);
        memcpy(valids[i], (float[]){x[1], z[1], x[2], z[2]}, sizeof valids[i]);
    }
    glUniform4fv(uniform(programs, "u_frames"), 2, frames[0]);
    glUniform4fv(uniform(programs, "u_valids"), 2, valids[0]);
    int left = (int)floor_mod(box.min.x, size_texels);
    int top = (int)floor_mod(box.min.z, size_texels);
    for (int piece = 0; piece < 4; piece++) {
        scarp_texel corner = {left - piece % 2 * size_texels, top - piece / 2 * size_texels};
        scarp_box part = box_intersect(
            (scarp_box){corner, {corner.x + box_width(box), corner.z + box_height(box)}},
            (scarp_box){{0, 0}, {size_texels, size_texels}});
        if (!box_is_empty(part)) {
            set_vec2(programs, "u_corner", (double)corner.x, (double)corner.z);
            canvas_paint((int)part.min.x, (int)part.min.z, (int)box_width(part),
                         (int)box_height(part));
        }
    }
}

static void set_light(shaders *programs, const recipe *how, scarp_vec2 texel_m) {
    double level_share = fmax(hypot(how->key.x, how->key.z), 1e-6);
    double step_m = fmin(texel_m.x, texel_m.z);
    double elevation = atan2(how->key.y, level_share);
    double drop_m = step_m / how->exaggeration;
    set_vec2(programs, "u_texel_m", texel_m.x, texel_m.z);
    set_vec2(programs, "u_toward", how->key.x / level_share * step_m / texel_m.x,
             how->key.z / level_share * step_m / texel_m.z);
    set_vec2(programs, "u_drop_m", drop_m * tan(fmax(elevation, 0) + PENUMBRA_RAD),
             drop_m * tan(fmax(elevation - PENUMBRA_RAD, 0)));
    set_float(programs, "u_exaggeration", how->exaggeration);
    const biome *land = &how->land;
    set_vec4(programs, "u_heights_m", land->low_m, land->high_m, land->sea_level_m,
             land->snow_line_m);
}

static void set_march(shaders *programs, const recipe *how, const material_input *own,
                      const material_input *above) {
    int64_t steps = how->shadow_steps;
    double stretch = 0;
    if (!above) {
        // The coarsest level has to look across all of itself.
        steps *= 4;
        double longer = 0.5 * own->target->size_texels / (double)steps;
        stretch = fmax(longer - 1, 0) / (double)(steps * steps);
    } else if (!box_equals(above->heights->valid, above->heights->extent)) {
        steps = min_i64(steps, above->target->size_texels / 5);
    }
    glUniform1i(uniform(programs, "u_steps"), (GLint)steps);
    set_float(programs, "u_stretch", stretch);
}

// The heights come from the level above, whose window reaches well past this level's edges.
static void bake_shelter(shaders *programs, const recipe *how, const material_input *own,
                         const material_input *above, scarp_box box) {
    const material_input *from = above ? above : own;
    window windows[2] = {{from->heights->valid, from->target->size_texels, above ? 1 : 2},
                         {.size_texels = 1, .scale = 0.5}};
    if (above) {
        windows[1] = (window){halved(above->target->baked), above->target->size_texels / 2, 0.5};
    }
    bind_texture(UNIT_HEIGHTS, from->height_texture);
    bind_texture(UNIT_SHELTER, above ? above->target->shelter : own->height_texture);
    scarp_vec2 texel_m = own->heights->spacing_m;
    set_light(programs, how, (scarp_vec2){2 * texel_m.x, 2 * texel_m.z});
    set_march(programs, how, own, above);
    canvas_aim(own->target->shelter, 0);
    paint(programs, halved(box), own->target->size_texels / 2, windows);
}

static void bake_surface(shaders *programs, const recipe *how, const material_input *own,
                         scarp_box box) {
    int size_texels = own->target->size_texels;
    window windows[2] = {{own->heights->valid, size_texels, 1},
                         {halved(own->target->baked), size_texels / 2, 0.5}};
    bind_texture(UNIT_HEIGHTS, own->height_texture);
    bind_texture(UNIT_SHELTER, own->target->shelter);
    scarp_vec2 texel_m = own->heights->spacing_m;
    set_light(programs, how, texel_m);
    scarp_vec2 corner_m = {(double)box.min.x * texel_m.x, (double)box.min.z * texel_m.z};
    set_vec2(programs, "u_corner_m", fmod(corner_m.x, NOISE_PERIOD_M),
             fmod(corner_m.z, NOISE_PERIOD_M));
    glUniform2i(uniform(programs, "u_corner_texel"), (GLint)floor_mod(box.min.x, 65536),
                (GLint)floor_mod(box.min.z, 65536));
    const biome *land = &how->land;
    set_vec3(programs, "u_forest", land->forest_from_m, land->forest_to_m, land->forest_bias);
    scarp_area glade_m = land->glade_m;
    set_vec4(programs, "u_glade_m", glade_m.min.x - corner_m.x, glade_m.min.z - corner_m.z,
             glade_m.max.x - corner_m.x, glade_m.max.z - corner_m.z);
    set_float(programs, "u_embellish", how->embellished);
    set_float(programs, "u_dryness", land->dryness);
    set_float(programs, "u_desert", land->ground == SCARP_GROUND_DESERT);
    canvas_aim(own->target->ground, own->target->light);
    paint(programs, box, size_texels, windows);
}

bool material_bake(shaders *programs, const recipe *how, const material_input *own,
                   const material_input *above, scarp_box box, scarp_error *error) {
    if (box_is_empty(box)) {
        return true;
    }
    if (!shaders_use(programs, SHADER_SHELTER, 0, error)) {
        return false;
    }
    bake_shelter(programs, how, own, above, box_intersect(box_grow(box, 1), own->target->baked));
    if (!shaders_use(programs, SHADER_SURFACE_BAKE, 0, error)) {
        return false;
    }
    bake_surface(programs, how, own, box);
    return true;
}
