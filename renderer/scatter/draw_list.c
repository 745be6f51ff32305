#include "scatter/draw_list.h"

#include <string.h>

/// Things grow from nothing over this last share of their distance, and change form over this.
#define GROWING 0.25F
#define CHANGING 0.12F

typedef struct sight {
    const projection *view;
    vec3 outward[4]; ///< The normals of the view's sides.
    float reach_m, near_scale;
} sight;

void roster_clear(roster *seen) {
    memset(seen->counts, 0, sizeof seen->counts);
    seen->total = 0;
}

static sight sight_make(const projection *view, float reach_m, float near_scale) {
    sight made = {view, .reach_m = reach_m, .near_scale = near_scale};
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i < 3; i++) {
            float across = side & 2 ? view->up[i] : view->right[i];
            float tangent = side & 2 ? view->tan_half_y : view->tan_half_x;
            made.outward[side][i] = (side & 1 ? across : -across) - tangent * view->ahead[i];
        }
        glm_vec3_normalize(made.outward[side]);
    }
    return made;
}

static bool sees(sight *eye, vec3 shown_m, float radius_m) {
    for (int side = 0; side < 4; side++) {
        if (glm_vec3_dot(eye->outward[side], shown_m) > radius_m) {
            return false;
        }
    }
    return true;
}

static void enlist(roster *seen, int list, instance own) {
    if (seen->total < MOST_INSTANCES) {
        seen->lists[list][seen->counts[list]++] = own;
        seen->total++;
    }
}

static void add_sprout(roster *seen, sight *eye, const sprout *own, vec3 foot_m, float growth) {
    vec3 middle_m = {foot_m[0], foot_m[1] * eye->view->exaggeration + 0.5F * own->height_m,
                     foot_m[2]};
    float distance_m = glm_vec3_norm(middle_m);
    float room = 1 - distance_m / (own->reach * eye->reach_m);
    if (room <= 0 || !sees(eye, middle_m, own->height_m * (0.4F + form_radius(own->form)))) {
        return;
    }
    instance made = {.foot_m = {foot_m[0], foot_m[1], foot_m[2]},
                     .height_m = own->height_m * growth * glm_smoothstep(0, GROWING, room),
                     .turn = own->turn,
                     .nearness = 1,
                     .rise = {(float)own->rise[0] / 64, (float)own->rise[1] / 64}};
    if (own->form < FAR_FORM_COUNT) {
        float near_m = eye->near_scale * (10 + 1.7F * own->height_m);
        made.nearness = glm_clamp_zo((1 - distance_m / near_m) / CHANGING);
    }
    if (made.nearness > 0) {
        enlist(seen, own->form, made);
    }
    if (made.nearness < 1) {
        enlist(seen, FORM_COUNT + own->form, made);
    }
}

void roster_add(roster *seen, const plots *field, const projection *view, float reach_m,
                float near_scale) {
    sight eye = sight_make(view, reach_m, near_scale);
    double cell_m = field->bounds.metres_per_texel;
    float half_m = (float)cell_m / 2;
    scarp_texel cell;
    const plot *own = NULL;
    for (int i = 0; (own = plots_near(field, i, reach_m, &cell)); i++) {
        if (own->count == 0) {
            continue;
        }
        float west_m = (float)((double)cell.x * cell_m - view->eye_m.x);
        float north_m = (float)((double)cell.z * cell_m - view->eye_m.z);
        float half_height_m = 0.5F * (own->high_m - own->low_m);
        vec3 middle_m = {west_m + half_m,
                         (float)(own->low_m + half_height_m - view->eye_m.y) * view->exaggeration,
                         north_m + half_m};
        float radius_m = 2 * half_m + half_height_m * fmaxf(view->exaggeration, 1);
        if (!sees(&eye, middle_m, radius_m)) {
            continue;
        }
        float least_reach = (glm_vec3_norm(middle_m) - radius_m) / reach_m;
        for (const sprout *each = own->sprouts;
             each < own->sprouts + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {west_m + each->foot_m[0], (float)(each->foot_m[1] - view->eye_m.y),
                           north_m + each->foot_m[2]};
            add_sprout(seen, &eye, each, foot_m, own->growth);
        }
    }
}
