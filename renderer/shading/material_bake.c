#include "shading/material_bake.h"

#include "base/box.h"
#include "gl/bake.h"
#include "gl/uniforms.h"
#include "shading/bake_block.h"

const program_desc SHADOW_BAKE_PROGRAM = {"gl/bake.vert", "shading/shadow_bake.frag",
                                          .samplers = {{"u_shadow", UNIT_NEXT_HEIGHTS}}};
const program_desc MATERIAL_BAKE_PROGRAM = {"gl/bake.vert", "shading/material_bake.frag",
                                            .variants = {WITH_COVER},
                                            .samplers = {{"u_shadow", UNIT_NEXT_HEIGHTS}}};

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

// Says where the places of a box lie in a texture.
static void put_window(window own, scarp_box box, int valid[4], float mapping[4]) {
    window_of(own.valid, own.size_texels, valid);
    put4(mapping, (double)box.min.x * own.scale - (double)own.valid.min.x,
         (double)box.min.z * own.scale - (double)own.valid.min.z, own.scale, 1.0 / own.size_texels);
}

// Completes and sends a block, for a box of a wrapping target.
static void send_block(gl_state *gl, struct bake_block *block, scarp_box box, int size_texels,
                       const window windows[2]) {
    put_window(windows[0], box, block->u_heights_window, block->u_to_heights);
    put_window(windows[1], box, block->u_shadow_window, block->u_to_shadow);
    window_of(box, size_texels, block->u_target_window);
    block->u_target_size = size_texels;
    state_send_block(gl, BLOCK_BAKE, block, sizeof *block);
}

// A step toward the key light, in texels. It is as long as a texel's shorter side.
static scarp_vec2 step_toward(scarp_vec3 key, scarp_vec2 texel_m) {
    double scale = fmin(texel_m.x, texel_m.z) / fmax(hypot(key.x, key.z), 1e-6);
    return (scarp_vec2){key.x * scale / texel_m.x, key.z * scale / texel_m.z};
}

static void put_light(struct bake_block *block, const material_params *params, scarp_vec2 texel_m,
                      scarp_texel corner) {
    double level_share = fmax(hypot(params->key.x, params->key.z), 1e-6);
    double step_m = fmin(texel_m.x, texel_m.z);
    double elevation = atan2(params->key.y, level_share);
    double drop_m = step_m / params->exaggeration;
    put2(block->u_texel_m, texel_m.x, texel_m.z);
    scarp_vec2 toward = step_toward(params->key, texel_m);
    put2(block->u_toward, toward.x, toward.z);
    put2(block->u_drop_m, drop_m * tan(fmax(elevation, 0) + PENUMBRA_RAD),
         drop_m * tan(fmax(elevation - PENUMBRA_RAD, 0)));
    double tilt = 2 * params->sag_per_m * step_m / level_share;
    scarp_vec2 from_m = {(double)corner.x * texel_m.x - params->key_origin_m.x,
                         (double)corner.z * texel_m.z - params->key_origin_m.z};
    put4(block->u_round_m, tilt * params->key.x * texel_m.x, tilt * params->key.z * texel_m.z,
         tilt * (params->key.x * from_m.x + params->key.z * from_m.z),
         params->sag_per_m * step_m * step_m);
    block->u_exaggeration = (float)params->exaggeration;
    put2(block->u_heights_m, params->land.low_m, params->land.sea_level_m);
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

static void put_march(struct bake_block *block, const material_params *params,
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
    block->u_steps = (int)steps;
    block->u_step_growth = (float)stretch;
}

scarp_box material_shadow_source(const material_params *params, const level *lv, scarp_box box) {
    scarp_vec2 toward = step_toward(params->key, lv->spacing_m);
    scarp_box under = halved(box_grow(box, SHADOW_BORDER_TEXELS));
    int steps = steps_of(params, lv);
    scarp_texel march = {lround(toward.x * steps), lround(toward.z * steps)};
    return box_grow(box_enclose(under, box_shift(under, march)), 1);
}

// The heights come from the level above, whose window reaches well past this level's edges.
static void set_up_shadow(gl_state *gl, const material_params *params, const material_input *own,
                          const material_input *above, scarp_box box) {
    const material_input *from = above ? above : own;
    window windows[2] = {{from->heights->valid, from->target->size_texels, above ? 1 : 2},
                         {.size_texels = 1, .scale = 0.5}};
    if (above) {
        windows[1] = (window){halved(above->target->baked), above->target->size_texels / 2, 0.5};
    }
    bind_texture(gl, UNIT_HEIGHTS, from->height_texture);
    bind_texture(gl, UNIT_NEXT_HEIGHTS, above ? above->target->shadow : own->height_texture);
    scarp_vec2 texel_m = own->heights->spacing_m;
    struct bake_block block = {0};
    put_light(&block, params, (scarp_vec2){2 * texel_m.x, 2 * texel_m.z}, halved(box).min);
    put_march(&block, params, own, above);
    send_block(gl, &block, halved(box), own->target->size_texels / 2, windows);
}

/// A level's own land cover, and the next that there is, which stands in where that is late.
static void set_up_land(gl_state *gl, const material_input *own, scarp_box box,
                        struct bake_block *block) {
    const clipmap *map = &own->land->map;
    int first = own->heights->number - map->source.finest_level;
    for (int index = first > 0 ? first : 0, slot = 0; index < map->level_count && slot < 2;
         index++) {
        const level *lv = &map->levels[index];
        if (!box_is_empty(lv->valid)) {
            bind_texture(gl, slot ? UNIT_NEXT_LAND : UNIT_LAND, own->land->textures[index].name);
            put_window((window){lv->valid, lv->bounds.size_texels, ldexp(1, first - index)}, box,
                       block->u_land_windows[slot], block->u_to_land[slot]);
            slot++;
        }
    }
}

static void set_up_surface(gl_state *gl, const material_params *params, const material_input *own,
                           scarp_box box) {
    int size_texels = own->target->size_texels;
    window windows[2] = {{own->heights->valid, size_texels, 1},
                         {halved(own->target->baked), size_texels / 2, 0.5}};
    bind_texture(gl, UNIT_HEIGHTS, own->height_texture);
    bind_texture(gl, UNIT_NEXT_HEIGHTS, own->target->shadow);
    scarp_vec2 texel_m = own->heights->spacing_m;
    struct bake_block block = {0};
    put_light(&block, params, texel_m, box.min);
    scarp_vec3 corner_m = {(double)box.min.x * texel_m.x, 0, (double)box.min.z * texel_m.z};
    put2(block.u_corner_m, fmod(corner_m.x, NOISE_PERIOD_M), fmod(corner_m.z, NOISE_PERIOD_M));
    block.u_corner_texel[0] = (int)floor_mod(box.min.x, 65536);
    block.u_corner_texel[1] = (int)floor_mod(box.min.z, 65536);
    put_area(block.u_corner_glade_m, params->land.glade_m, corner_m);

    block.u_bumps = params->adds_bumps;
    block.u_sea_flat_m = (float)params->land.sea_flat_m;
    set_up_land(gl, own, box, &block);
    if (own->control) {
        bind_texture(gl, UNIT_CONTROL, own->control_texture);
        put_window((window){own->control->valid, own->control->bounds.size_texels, 1}, box,
                   block.u_control_window, block.u_to_control);
    }
    send_block(gl, &block, box, size_texels, windows);
}

void material_bake(gl_state *gl, const material_params *params, const material_input *own,
                   const material_input *above, const material_tiles *tiles, scarp_box box) {
    int size = own->target->size_texels;
    scarp_box shaded = box_intersect(box_grow(box, 1), own->target->baked);
    tile_set left = tile_set_within(&tiles->shadow, box_grow(shaded, SHADOW_BORDER_TEXELS));
    scarp_box part;
    if (tile_set_take(&left, &part)) {
        state_use_program(gl, &SHADOW_BAKE_PROGRAM, 0);
        set_up_shadow(gl, params, own, above, shaded);
        bake_batch rects = {gl, own->target->shadow_framebuffer, .size_texels = size / 2};
        do {
            part = box_intersect(box_grow(part, SHADOW_BORDER_TEXELS), shaded);
            bake_add_wrapped(&rects, halved(part));
        } while (tile_set_take(&left, &part));
        bake_flush(&rects);
    }
    left = tile_set_within(&tiles->surface, box);
    if (tile_set_take(&left, &part)) {
        state_use_program(gl, &MATERIAL_BAKE_PROGRAM, own->control ? WITH_COVER : 0);
        set_up_surface(gl, params, own, box);
        bake_batch rects = {gl, own->target->surface_framebuffer, .size_texels = size};
        do {
            bake_add_wrapped(&rects, part);
        } while (tile_set_take(&left, &part));
        bake_flush(&rects);
    }
}
