#include "scatter/scatter_plan.h"

#include "base/status.h"

#include <stdlib.h>

/// How far grass, and bushes and stones, are seen at medium quality.
static const float REACH_M[] = {[LAYER_GRASS] = 28, [LAYER_SCRUB] = 140};

/// Wider margins are culled less often, but send more unseen vertices through the shader.
#define NEAR_MARGIN_M 0.4F
#define NEAR_MARGIN_RAD 0.035F
#define FAR_MARGIN_M 48.0F
#define FAR_MARGIN_RAD 0.14F
#define CASTER_MARGIN_RADII 0.25F

/// Under a lower sun, the longest shadows are left out.
#define LOWEST_KEY_SINE 0.125

/// To each side of the eye's cell.
enum { NEAR_TREE_CELLS = 3 };

/// While the view moves, a list that has changed is built again once it is this many updates old.
static const int PATIENCE[LIST_COUNT] = {0, 8, 4, 8, 24, 4};

static float reach_of(const quality_settings *quality, int which) {
    return which == LAYER_TREES ? quality->tree_reach_m : REACH_M[which] * quality->scatter_reach;
}

static height_sample resident_surface(const void *user, scarp_vec2 at_m) {
    const clipmap *map = user;
    for (const level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        if (lv->active && texels_cover(lv, lv->valid, (scarp_area){at_m, at_m})) {
            return height_sample_of(level_surface_at(lv, at_m), lv->spacing_m);
        }
    }
    return (height_sample){.height_m = NAN};
}

bool scatter_plan_init(scatter_plan *self, const frame *frm, int limit) {
    const clipmap *heights = &frm->heights->map;
    self->builder.limit = limit;
    self->input =
        (placement){&self->ground, &self->land, .surface = resident_surface, .user = heights};
    bool made = site_init(&self->ground, frm->heights->jobs, &heights->source,
                          frm->imagery ? &frm->imagery->map.source : NULL, NULL) == SCARP_OK;
    quality_settings most = quality_of(SCARP_QUALITY_HIGH);
    for (int i = 0; made && i < LAYER_COUNT; i++) {
        made = cell_grid_init(&self->grids[i], (scatter_layer)i, reach_of(&most, i));
    }
    return made;
}

void scatter_plan_free(scatter_plan *self) {
    for (int i = 0; i < LAYER_COUNT; i++) {
        cell_grid_free(&self->grids[i]);
    }
    for (int i = 0; i < LIST_COUNT; i++) {
        free(self->lists[i].list.instances.items);
    }
    list_builder_free(&self->builder);
    site_free(&self->ground);
}

/// What a list would be built for, with its margins. A list of casters is around its `eye_m`.
static projection view_for(const scatter_plan *self, int index, const projection *view) {
    projection own = *view;
    own.eye_m = index == LIST_CUBE ? self->fire_m : own.eye_m;
    own.margin_m = index == LIST_NEAR  ? NEAR_MARGIN_M + view->margin_m
                   : index == LIST_FAR ? FAR_MARGIN_M
                                       : CASTER_MARGIN_RADII * self->lists[index].wanted.radius_m;
    own.margin_rad = view->margin_rad + (index == LIST_NEAR ? NEAR_MARGIN_RAD : FAR_MARGIN_RAD);
    return own;
}

/// Whether a list serves a view within `share` of its margins.
static bool covers(const planned_list *own, int index, const projection *view, double share) {
    const projection *built = &own->list.view;
    if (own->serial == 0 || built->exaggeration != view->exaggeration ||
        own->built.radius_m != own->wanted.radius_m) {
        return false;
    }
    if (index >= LIST_CASTERS) {
        return own->wanted.radius_m == 0 ||
               (own->wanted.shadow_heights <= own->built.shadow_heights &&
                projection_apart_m(built, view) <= share * built->margin_m);
    }
    return view->tan_half_x <= built->tan_half_x && view->tan_half_y <= built->tan_half_y &&
           projection_apart_m(built, view) <= share * built->margin_m &&
           projection_apart_rad(built, view) <= share * built->margin_rad;
}

static void build(scatter_plan *self, int index, const projection *view) {
    planned_list *own = &self->lists[index];
    list_builder *builder = &self->builder;
    const cell_grid *trees = &self->grids[LAYER_TREES];
    list_builder_start(builder, view);
    if (index == LIST_FAR) {
        scarp_texel at = {texel_floor(view->eye_m.x / trees->bounds.metres_per_texel),
                          texel_floor(view->eye_m.z / trees->bounds.metres_per_texel)};
        self->near_cells = box_grow((scarp_box){at, {at.x + 1, at.z + 1}}, NEAR_TREE_CELLS);
        self->lists[LIST_NEAR].serial = 0;
    }
    for (int i = 0; i < LAYER_COUNT; i++) {
        const cell_grid *grid = &self->grids[i];
        if (index <= LIST_FAR && grid == trees) {
            list_builder_add(builder, grid, (cell_filter){self->near_cells, index == LIST_FAR},
                             self->mesh_scale);
        } else if (index == LIST_NEAR) {
            list_builder_add(builder, grid, (cell_filter){.is_outside = true}, self->mesh_scale);
        } else if (i != LAYER_GRASS && own->wanted.radius_m > 0) {
            list_builder_add_casters(builder, grid, own->wanted);
        }
    }
    list_builder_finish(builder, &own->list);
    *own = (planned_list){own->list, ++self->serial, own->wanted, .wanted = own->wanted};
}

/// When to build a list that still covers the view, but in which something has changed.
typedef enum urgency { NEVER, IF_OLD, AT_ONCE } urgency;

/// The far list comes before the near one, as it decides which trees are near.
static void refresh_lists(scatter_plan *self, const projection *view, double share, urgency dirty) {
    for (int i = LIST_COUNT - 1; i >= 0; i--) {
        planned_list *own = &self->lists[i];
        projection wanted = view_for(self, i, view);
        own->age += dirty == IF_OLD && own->age <= PATIENCE[i];
        bool is_due = dirty == AT_ONCE || (dirty == IF_OLD && own->age > PATIENCE[i]);
        if (!covers(own, i, &wanted, share) || (own->is_dirty && is_due)) {
            build(self, i, &wanted);
        }
    }
}

static void place(scatter_plan *self, const projection *view, const atomic_bool *is_awaited) {
    for (int which = LAYER_COUNT - 1; which >= 0; which--) {
        cell_grid *grid = &self->grids[which];
        float changed_m = cell_grid_place(grid, &self->input, view, is_awaited);
        float near_m = (float)(2 * (NEAR_TREE_CELLS + 1) * scatter_cell_m(LAYER_TREES));
        self->lists[LIST_NEAR].is_dirty |= changed_m < near_m;
        self->lists[LIST_FAR].is_dirty |= which == LAYER_TREES && isfinite(changed_m);
        for (int i = LIST_CASTERS; i < LIST_COUNT && which != LAYER_GRASS; i++) {
            float radius_m = self->lists[i].wanted.radius_m;
            self->lists[i].is_dirty |= radius_m > 0 && changed_m < radius_m + near_m / 2;
        }
    }
}

void scatter_plan_ahead(scatter_plan *self, const plan_request *next) {
    place(self, next->view, next->is_awaited);
    bool is_moving = next->view->margin_m > 0;
    refresh_lists(self, next->view, is_moving ? 0.7 : 1, is_moving ? IF_OLD : AT_ONCE);
}

static void follow_look(scatter_plan *self, const shading_context *ctx, const frame *frm) {
    unsigned hidden = frm->look.hidden_scatter & ((1U << KIND_TUFT) - 1);
    bool is_same = self->frame_number + 1 == frm->number && biome_equals(&self->land, &ctx->land) &&
                   self->input.hidden_kinds == hidden;
    for (int i = 0; i < LIST_COUNT && self->mesh_scale != ctx->quality.scatter_reach; i++) {
        self->lists[i].serial = 0;
    }
    for (int i = 0; i < LAYER_COUNT; i++) {
        cell_grid *grid = &self->grids[i];
        if (!is_same) {
            cell_grid_invalidate(grid);
        }
        grid->is_behind |= !is_same || grid->reach_m < reach_of(&ctx->quality, i);
        grid->reach_m = reach_of(&ctx->quality, i);
    }
    self->frame_number = frm->number;
    self->land = ctx->land;
    self->input.noise = &ctx->noise;
    self->input.hidden_kinds = hidden;
    self->mesh_scale = ctx->quality.scatter_reach;

    const shadow_maps *cast = &ctx->light.cast;
    self->fire_m = cast->wanted.fire_m;
    float heights = (float)ceil(1 + 1 / fmax(cast->wanted.key.y, LOWEST_KEY_SINE));
    for (int i = 0; i <= CASCADES; i++) {
        self->lists[LIST_CASTERS + i].wanted = (caster_request){
            cast->views[i].radius_m, i < CASCADES ? heights : 1, i == CASCADES - 1};
    }
}

bool scatter_plan_update(scatter_plan *self, shading_context *ctx, const frame *frm,
                         scarp_error *error) {
    scarp_vec3 eye_m = frm->mesh->eye_m;
    double placed_m = ctx->quality.tree_reach_m + scatter_cell_m(LAYER_TREES);
    if (site_update(&self->ground, (scarp_vec2){eye_m.x, eye_m.z}, placed_m, frm->waits, error) !=
        SCARP_OK) {
        return false;
    }
    follow_look(self, ctx, frm);
    for (int i = 0; i < LAYER_COUNT; i++) {
        cell_grid *grid = &self->grids[i];
        cell_grid_follow(grid, &frm->heights->map.source, eye_m);
        cell_grid_invalidate_fresh(grid, &frm->heights->map, 0);
        cell_grid_invalidate_fresh(grid, &self->ground.heights.map,
                                   i == LAYER_TREES ? SITE_MARGIN_M : 0);
        cell_grid_invalidate_fresh(grid, &self->ground.imagery.map, 0);
        cell_grid_invalidate_fresh(grid, &self->ground.land.map, 0);
    }
    if (frm->waits) {
        place(self, &frm->view, NULL);
    }
    refresh_lists(self, &frm->view, 1, frm->is_moving ? NEVER : AT_ONCE);

    ctx->is_behind |= !site_is_loaded(&self->ground);
    for (const cell_grid *grid = self->grids; grid < self->grids + LAYER_COUNT; grid++) {
        ctx->is_behind |=
            grid->is_behind || (!frm->is_moving && (grid->is_due || grid->is_growing));
    }
    return !self->builder.lacks_memory ||
           failed(error, SCARP_NO_MEMORY, "not enough memory for plants and stones");
}
