#include "shading/material_cache.h"

#include "base/box.h"
#include "gl/texture.h"
#include "shading/material_request.h"

/// Baking reads neighbours, so texels this near to a change or to the old edge are baked again.
enum { MARGIN_TEXELS = 2 };

/// How far to the side a level's heights are felt, through the occlusion and the filtered shadows
/// that each finer level takes over from the one above.
enum { SPREAD_TEXELS = 12 };

static const scarp_box EVERYWHERE_M = {{-TEXEL_LIMIT, -TEXEL_LIMIT}, {TEXEL_LIMIT, TEXEL_LIMIT}};

static void free_level(material_level *own, gl_state *gl) {
    framebuffer_delete(gl, &own->surface_framebuffer);
    framebuffer_delete(gl, &own->shadow_framebuffer);
    texture_delete(gl, &own->ground);
    texture_delete(gl, &own->light);
    texture_delete(gl, &own->shadow);
    *own = (material_level){0};
}

// Keeps the tiles that touch a box, with the texels that strips have added to them.
static void follow_window(tile_set *tiles, scarp_box kept, const level *lv) {
    tile_set left = tile_set_within(tiles, kept);
    *tiles = tile_set_over(lv->valid, lv->bounds.size_texels);
    tile_set_unite(tiles, &left);
}

void material_cache_invalidate(material_cache *all, const frame *frm) {
    const clipmap *heights = &frm->heights->map;
    const cover_layer *edits = frm->cover;
    for (int i = 0; i < heights->level_count; i++) {
        const level *lv = &heights->levels[i];
        material_level *own = &all->levels[i];
        if (lv->bounds.size_texels == 0 && own->size_texels > 0) {
            free_level(own, frm->gl);
        }
        bool kept = level_is_drawable(lv) && own->size_texels == lv->bounds.size_texels;
        own->baked = kept ? box_intersect(own->baked, lv->valid) : (scarp_box){0};
        follow_window(&own->held.shadow, own->baked, lv);
        follow_window(&own->held.surface, own->baked, lv);
        own->follows = own->follows && 2 * box_area(own->baked) > box_area(lv->valid);
        for (int j = 0; j < lv->fresh_count; j++) {
            box_list_add(&own->edited, box_intersect(lv->fresh[j], own->baked));
        }
        const level *land = &frm->land->texels.map.levels[i];
        for (int j = 0; j < land->fresh_count; j++) {
            box_list_add(&own->covered, box_intersect(land->fresh[j], own->baked));
        }
        const level *control = &edits->control.map.levels[i];
        for (int j = 0; j < control->fresh_count; j++) {
            scarp_box fresh = box_intersect(control->fresh[j], cover_layer_box(edits, i));
            box_list_add(&own->covered, box_intersect(fresh, own->baked));
        }
    }
}

static void resize(material_level *own, gl_state *gl, const level *lv) {
    int size = lv->bounds.size_texels;
    material_level sized = {size, .wanted = own->wanted, .reach_m = own->reach_m};
    free_level(own, gl);
    *own = sized;
    own->ground = texture_create(gl, (texture_desc){GL_RGBA8, size, .height = size});
    own->light = texture_create(gl, (texture_desc){GL_RGBA8, size, .height = size});
    own->surface_framebuffer = framebuffer_create(gl, (GLuint[]){own->ground, own->light}, 2, 0);
    // Filters reach a little past what is baked, and must not meet a NaN. Objects and haze also
    // read past the terrain's edge: no shadow there, and an open sky.
    own->shadow = texture_create(gl, (texture_desc){GL_RGBA32F, size / 2, .height = size / 2});
    own->shadow_framebuffer = framebuffer_create(gl, &own->shadow, 1, 0);
    state_switch(gl, 0);
    glClearBufferfv(GL_COLOR, 0, (float[]){-1e5F, -1e5F, 1, 0});
}

typedef struct baker {
    material_cache *all;
    const material_work *work;
    int64_t left_texels;
} baker;

static material_input input_of(const baker *run, int index) {
    const layer *heights = run->work->frm->heights;
    const layer *control = &run->work->frm->cover->control;
    material_input input = {&heights->map.levels[index], heights->textures[index].name,
                            .target = &run->all->levels[index],
                            .land = &run->work->frm->land->texels};
    if (!box_is_empty(control->map.levels[index].valid)) {
        input.control = &control->map.levels[index];
        input.control_texture = control->textures[index].name;
    }
    return input;
}

static void bake_tiles(baker *run, int index, const material_tiles *tiles, scarp_box box) {
    bool has_above = index < run->all->coarsest;
    material_input own = input_of(run, index);
    material_input above = input_of(run, index + has_above);
    material_bake(run->work->frm->gl, &run->all->params, &own, has_above ? &above : NULL, tiles,
                  box);
}

static void bake(baker *run, int index, scarp_box box) {
    const material_level *own = &run->all->levels[index];
    box = box_intersect(box, own->baked);
    run->left_texels -= box_area(box);
    if (!box_is_empty(box)) {
        bake_tiles(run, index, &own->held, box);
    }
}

// Bakes the tiles that are wanted for the first time.
static void reveal(baker *run, int index) {
    material_level *own = &run->all->levels[index];
    material_tiles missing = own->wanted;
    tile_set_subtract(&missing.shadow, &own->held.shadow);
    tile_set_subtract(&missing.surface, &own->held.surface);
    own->held = own->wanted;
    bake_tiles(run, index, &missing, own->baked);
}

// At least a few, so that work goes on when strips take the whole budget.
static int64_t affordable_rows(const baker *run, scarp_box box) {
    return clamp_i64(run->left_texels / max_i64(box_width(box), 1), 16, 1 << 20);
}

// Bakes what `wanted` adds to the box that is baked.
static void extend(baker *run, int index, scarp_box wanted) {
    material_level *own = &run->all->levels[index];
    scarp_box had = own->baked;
    own->baked = wanted;
    if (box_is_empty(had)) {
        bake(run, index, wanted);
        return;
    }
    scarp_box sides[4];
    box_subtract(wanted, had, sides);
    for (int i = 0; i < 4; i++) {
        if (!box_is_empty(sides[i])) {
            bake(run, index, box_grow(sides[i], MARGIN_TEXELS));
        }
    }
}

/// Empties the list.
static void bake_again(baker *run, int index, box_list *stale) {
    while (stale->count > 0) {
        bake(run, index, box_grow(stale->boxes[--stale->count], MARGIN_TEXELS));
    }
}

/// Where a change of these texels can alter the light: around them, and away from the sun.
static scarp_box shaded_box_m(const level *lv, scarp_box changed, scarp_vec3 key) {
    scarp_area near_m = level_area_m(lv, box_grow(changed, SPREAD_TEXELS));
    return (scarp_box){{key.x > 0 ? -TEXEL_LIMIT : texel_floor(near_m.min.x),
                        key.z > 0 ? -TEXEL_LIMIT : texel_floor(near_m.min.z)},
                       {key.x < 0 ? TEXEL_LIMIT : texel_ceil(near_m.max.x),
                        key.z < 0 ? TEXEL_LIMIT : texel_ceil(near_m.max.z)}};
}

static scarp_box texels_of(const level *lv, scarp_box box_m) {
    return box_grow(
        (scarp_box){level_texel_at(lv, (scarp_vec2){(double)box_m.min.x, (double)box_m.min.z}),
                    level_texel_at(lv, (scarp_vec2){(double)box_m.max.x, (double)box_m.max.z})},
        1);
}

static void catch_up(baker *run, int index) {
    const level *lv = &run->work->frm->heights->map.levels[index];
    material_level *own = &run->all->levels[index];
    if (own->size_texels != lv->bounds.size_texels) {
        resize(own, run->work->frm->gl, lv);
    }
    scarp_box wanted = lv->valid;
    if (!own->follows && index < run->all->coarsest) {
        int64_t reached = box_is_empty(own->baked) ? wanted.min.z : own->baked.max.z;
        wanted.max.z = min_i64(wanted.max.z, reached + affordable_rows(run, wanted));
    }
    own->follows = box_equals(wanted, lv->valid);
    for (int i = 0; i < own->edited.count; i++) {
        run->all->due_m = box_enclose(run->all->due_m,
                                      shaded_box_m(lv, own->edited.boxes[i], run->all->params.key));
        run->all->is_due_drift = false;
    }
    extend(run, index, wanted);
    bake_again(run, index, &own->edited);
    bake_again(run, index, &own->covered);
    reveal(run, index);
}

static void sweep(baker *run) {
    material_cache *all = run->all;
    bool has_time_for_all = run->work->budget_texels == INT64_MAX;
    if (!box_is_empty(all->due_m) && (all->sweep_level == 0 || has_time_for_all)) {
        all->sweep_m = all->sweep_level > 0 ? box_enclose(all->sweep_m, all->due_m) : all->due_m;
        all->due_m = (scarp_box){0};
        all->is_sweep_drift = all->is_due_drift;
        all->sweep_level = all->coarsest + 1;
        all->sweep_row = -TEXEL_LIMIT;
    }
    // The light of a sun that only drifts is never far off, so it can wait.
    int64_t spared_texels = all->is_sweep_drift && run->work->frm->is_moving && !has_time_for_all
                                ? run->work->budget_texels / 8 * 7
                                : 0;
    run->left_texels -= spared_texels;
    while (all->sweep_level > 0) {

        int index = all->sweep_level - 1;
        if (index + 1 < all->finest) { // The level that it takes its shadows from is not whole.
            all->levels[index].baked = (scarp_box){0};
            all->levels[index].follows = false;
        }
        scarp_box baked =
            box_intersect(all->levels[index].baked,
                          texels_of(&run->work->frm->heights->map.levels[index], all->sweep_m));
        scarp_box rows = baked;
        rows.min.z = max_i64(rows.min.z, all->sweep_row);
        rows.max.z = min_i64(rows.max.z, rows.min.z + affordable_rows(run, baked));
        if (index <= all->coarsest) {
            bake(run, index, rows);
        }
        all->sweep_row = rows.max.z;
        if (rows.max.z >= baked.max.z) {
            all->sweep_level--;
            all->sweep_row = -TEXEL_LIMIT;
        }
        if (run->left_texels <= 0) {
            break;
        }
    }
    run->left_texels += spared_texels;
}

static bool is_same_light(const material_params *a, const material_params *b) {
    // The sun moves by a twentieth of a degree in twelve seconds.
    double turn = fabs(a->key.x - b->key.x) + fabs(a->key.y - b->key.y) + fabs(a->key.z - b->key.z);
    // Moving on a round world tilts the light too, which may reach a third of the penumbra.
    double tilt =
        2 * a->sag_per_m *
        hypot(a->key_origin_m.x - b->key_origin_m.x, a->key_origin_m.z - b->key_origin_m.z);
    return turn < 1e-3 && tilt < 3e-3 && fabs(a->sag_per_m - b->sag_per_m) <= 0.1 * a->sag_per_m;
}

static bool is_same_ground(const material_params *a, const material_params *b) {
    return a->exaggeration == b->exaggeration && a->adds_bumps == b->adds_bumps &&
           a->shadow_steps == b->shadow_steps && biome_equals(&a->land, &b->land);
}

void material_cache_bake(material_cache *all, const material_work *work) {
    const level *levels = work->frm->heights->map.levels;
    int coarsest = clipmap_coarsest(&work->frm->heights->map);
    bool has_any = false;
    for (int i = 0; i <= coarsest; i++) {
        has_any = has_any || !box_is_empty(all->levels[i].baked);
    }
    bool is_same = is_same_ground(&all->params, &work->params) && coarsest == all->coarsest;
    if (!is_same || !is_same_light(&all->params, &work->params)) {
        all->is_due_drift = is_same && (all->is_due_drift || box_is_empty(all->due_m));
        all->params = work->params;
        all->coarsest = coarsest;
        all->due_m = has_any ? EVERYWHERE_M : (scarp_box){0};
    }
    material_request(all->levels, work->frm, &all->params);
    baker run = {all, work, work->budget_texels};
    all->behind = false;
    all->finest = coarsest + 1;
    for (int i = coarsest; i >= 0 && level_is_drawable(&levels[i]) && !all->behind; i--) {
        catch_up(&run, i);
        all->behind = !all->levels[i].follows;
        all->finest -= !all->behind;
    }
    sweep(&run);
    bool lags = work->frm->is_moving;
    all->behind |= !box_is_empty(all->due_m) && !(lags && all->is_due_drift);
    all->behind |= all->sweep_level > 0 && !(lags && all->is_sweep_drift);
    all->baked_texels = work->budget_texels - run.left_texels;
}

void material_cache_free(material_cache *all, gl_state *gl) {
    for (int i = 0; i < MAX_LEVELS; i++) {
        free_level(&all->levels[i], gl);
    }
}
