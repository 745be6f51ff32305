#include "shading/material_bake.h"

#include "base/box.h"
#include "gl/bake.h"

static const program_desc SHADOW_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                            .fragment = "shading/shadow_bake.frag"};
static const program_desc MATERIAL_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                              .fragment = "shading/material_bake.frag"};

/// Half the angle of a shadow's soft edge: about twice the real sun's, as haze widens it.
#define PENUMBRA_RAD 0.01

/// The surface filters the shadows, so they are baked this far past their tiles.
enum { SHADOW_BORDER_TEXELS = 2 };

/// A wrapping texture that a pass reads.
typedef struct window {
    scarp_box valid;
    int size_texels;
    double scale; ///< Its texels for each of the target's: 0.5, 1 or 2.
} window;

// The texels of the shadow texture that lie in a box of its level.
static scarp_box halved(scarp_box box) {
    return (scarp_box){{ceil_div(box.min.x, 2), ceil_div(box.min.z, 2)},
                       {ceil_div(box.max.x, 2), ceil_div(box.max.z, 2)}};
}

// Sets the box of a wrapping target that places count from, and the windows of the heights and of a
// shadow texture.
static void set_windows(program_cache *programs, scarp_box box, int size_texels,
                        const window windows[2]) {
    for (int i = 0; i < 2; i++) {
        const window *own = &windows[i];
        bake_set_window(programs, i ? "u_shadow_window" : "u_heights_window", own->valid,
                        own->size_texels);
        set_vec4(programs, i ? "u_to_shadow" : "u_to_heights",
                 (double)box.min.x * own->scale - (double)own->valid.min.x,
                 (double)box.min.z * own->scale - (double)own->valid.min.z, own->scale,
                 1.0 / own->size_texels);
    }
    bake_set_window(programs, "u_target_window", box, size_texels);
    set_int(programs, "u_target_size", size_texels);
}

// A step toward the key light, in texels. It is as long as a texel's shorter side.
static scarp_vec2 step_toward(scarp_vec3 key, scarp_vec2 texel_m) {
    double scale = fmin(texel_m.x, texel_m.z) / fmax(hypot(key.x, key.z), 1e-6);
    return (scarp_vec2){key.x * scale / texel_m.x, key.z * scale / texel_m.z};
}

static void set_light(program_cache *programs, const material_params *params, scarp_vec2 texel_m,
                      scarp_texel corner) {
    double level_share = fmax(hypot(params->key.x, params->key.z), 1e-6);
    double step_m = fmin(texel_m.x, texel_m.z);
    double elevation = atan2(params->key.y, level_share);
    double drop_m = step_m / params->exaggeration;
    set_vec2(programs, "u_texel_m", texel_m.x, texel_m.z);
    scarp_vec2 toward = step_toward(params->key, texel_m);
    set_vec2(programs, "u_toward", toward.x, toward.z);
    set_vec2(programs, "u_drop_m", drop_m * tan(fmax(elevation, 0) + PENUMBRA_RAD),
             drop_m * tan(fmax(elevation - PENUMBRA_RAD, 0)));
    double tilt = 2 * params->sag_per_m * step_m / level_share;
    scarp_vec2 from_m = {(double)corner.x * texel_m.x - params->key_origin_m.x,
                         (double)corner.z * texel_m.z - params->key_origin_m.z};
    set_vec4(programs, "u_round_m", tilt * params->key.x * texel_m.x,
             tilt * params->key.z * texel_m.z,
             tilt * (params->key.x * from_m.x + params->key.z * from_m.z),
             params->sag_per_m * step_m * step_m);
    set_float(programs, "u_exaggeration", params->exaggeration);
    set_vec2(programs, "u_heights_m", params->land.low_m, params->land.sea_level_m);
}

// A level with several texels to a sample of the data loses nothing real by handing over sooner.
static int steps_of(const material_params *params, const level *lv) {
    return lv->number < -1 ? params->shadow_steps / 2 : params->shadow_steps;
}

// After this many steps, the shadow of a level's highest ground has sunk under its lowest.
static double longest_shadow_steps(const material_params *params, const level *lv, double step_m) {
    double elevation = atan2(params->key.y, hypot(params->key.x, params->key.z));
    double drop_m = step_m * (tan(elevation - PENUMBRA_RAD) / params->exaggeration -
                              2 * params->sag_per_m * level_diagonal_m(lv));
    return drop_m > 0 ? fmax(lv->heights.max_m - lv->heights.min_m, 0) / drop_m : INFINITY;
}

static void set_march(program_cache *programs, const material_params *params,
                      const material_input *own, const material_input *above) {
    const level *lv = own->heights;
    int64_t steps = above ? steps_of(params, lv) : 4 * params->shadow_steps;
    // The margin covers the first two steps, which are left out, and the three of the handover.
    double needed = 5 + longest_shadow_steps(params, above ? above->heights : lv,
                                             2 * fmin(lv->spacing_m.x, lv->spacing_m.z));
    double stretch = 0;
    if (needed < (double)steps) {
        steps = (int64_t)needed;
    } else if (!above) {
        // The coarsest level has to look across all of itself.
        double longer = 0.5 * own->target->size_texels / (double)steps;
        stretch = fmax(longer - 1, 0) / (double)(steps * steps);
    }
    if (above && !box_equals(above->heights->valid, above->heights->extent)) {
        steps = min_i64(steps, above->target->size_texels / 5);
    }
    set_int(programs, "u_steps", (int)steps);
    set_float(programs, "u_stretch", stretch);
}

scarp_box material_shadow_source(const material_params *params, const level *lv, scarp_box box) {
    scarp_vec2 toward = step_toward(params->key, lv->spacing_m);
    scarp_box under = halved(box_grow(box, SHADOW_BORDER_TEXELS));
    int steps = steps_of(params, lv);
    scarp_texel march = {lround(toward.x * steps), lround(toward.z * steps)};
    return box_grow(box_enclose(under, box_shift(under, march)), 1);
}

// The heights come from the level above, whose window reaches well past this level's edges.
static void set_up_shadow(program_cache *programs, const material_params *params,
                          const material_input *own, const material_input *above, scarp_box box) {
    const material_input *from = above ? above : own;
    window windows[2] = {{from->heights->valid, from->target->size_texels, above ? 1 : 2},
                         {.size_texels = 1, .scale = 0.5}};
    if (above) {
        windows[1] = (window){halved(above->target->baked), above->target->size_texels / 2, 0.5};
    }
    bind_texture(programs, UNIT_HEIGHTS, from->height_texture);
    bind_texture(programs, UNIT_SHADOW, above ? above->target->shadow : own->height_texture);
    scarp_vec2 texel_m = own->heights->spacing_m;
    set_light(programs, params, (scarp_vec2){2 * texel_m.x, 2 * texel_m.z}, halved(box).min);
    set_march(programs, params, own, above);
    bake_attach(own->target->shadow, 0);
    set_windows(programs, halved(box), own->target->size_texels / 2, windows);
}

void material_set_ground(program_cache *programs, const biome *land, scarp_vec2 origin_m) {
    set_vec3(programs, "u_forest", land->forest_from_m, land->forest_to_m, land->forest_bias);
    set_area(programs, "u_glade_m", land->glade_m, (scarp_vec3){origin_m.x, 0, origin_m.z});
    set_vec2(programs, "u_lines_m", land->sea_level_m, land->snow_line_m);
    set_float(programs, "u_dryness", land->dryness);
    set_float(programs, "u_desert", land->red_rock);
    set_vec3(programs, "u_rock_m", land->strata_m[0], land->strata_m[1], land->rock_line_m);
}

static void set_up_surface(program_cache *programs, const material_params *params,
                           const material_input *own, scarp_box box) {
    int size_texels = own->target->size_texels;
    window windows[2] = {{own->heights->valid, size_texels, 1},
                         {halved(own->target->baked), size_texels / 2, 0.5}};
    bind_texture(programs, UNIT_HEIGHTS, own->height_texture);
    bind_texture(programs, UNIT_SHADOW, own->target->shadow);
    scarp_vec2 texel_m = own->heights->spacing_m;
    set_light(programs, params, texel_m, box.min);
    scarp_vec2 corner_m = {(double)box.min.x * texel_m.x, (double)box.min.z * texel_m.z};
    set_vec2(programs, "u_corner_m", fmod(corner_m.x, NOISE_PERIOD_M),
             fmod(corner_m.z, NOISE_PERIOD_M));
    set_ivec2(programs, "u_corner_texel", (GLint)floor_mod(box.min.x, 65536),
              (GLint)floor_mod(box.min.z, 65536));
    material_set_ground(programs, &params->land, corner_m);
    cloud_layer_set_shadow(programs, params->clouds, params->key,
                           (scarp_vec3){corner_m.x, 0, corner_m.z});
    set_float(programs, "u_bumps", params->adds_bumps);
    set_float(programs, "u_sea_flat_m", params->land.sea_flat_m);
    if (own->control) {
        scarp_box valid = own->control->valid;
        bind_texture(programs, UNIT_CONTROL, own->control_texture);
        bake_set_window(programs, "u_control_window", valid, own->control->bounds.size_texels);
        set_vec2(programs, "u_to_control", (double)(box.min.x - valid.min.x),
                 (double)(box.min.z - valid.min.z));
    }
    bake_attach(own->target->ground, own->target->light);
    set_windows(programs, box, size_texels, windows);
}

bool material_bake(program_cache *programs, const material_params *params,
                   const material_input *own, const material_input *above,
                   const material_tiles *tiles, scarp_box box, scarp_error *error) {
    int size_texels = own->target->size_texels;
    scarp_box shaded = box_intersect(box_grow(box, 1), own->target->baked);
    tile_set left = tile_set_within(&tiles->shadow, box_grow(shaded, SHADOW_BORDER_TEXELS));
    scarp_box part;
    if (tile_set_take(&left, &part)) {
        if (!program_use(programs, &SHADOW_PROGRAM, 0, error)) {
            return false;
        }
        set_up_shadow(programs, params, own, above, shaded);
        do {
            part = box_intersect(box_grow(part, SHADOW_BORDER_TEXELS), shaded);
            bake_wrapped(halved(part), size_texels / 2);
        } while (tile_set_take(&left, &part));
    }
    left = tile_set_within(&tiles->surface, box);
    if (tile_set_take(&left, &part)) {
        if (!program_use(programs, &MATERIAL_PROGRAM, own->control ? WITH_COVER : 0, error)) {
            return false;
        }
        set_up_surface(programs, params, own, box);
        do {
            bake_wrapped(part, size_texels);
        } while (tile_set_take(&left, &part));
    }
    return true;
}
