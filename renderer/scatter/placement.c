#include "scatter/placement.h"

#include "base/box.h"
#include "base/cover_source.h"
#include "shading/forest_constants.h"

enum { SIDE_SLOTS = 8 };

/// Ground that stands above what is this far around it is too windswept for trees.
#define KNOLL_M SITE_MARGIN_M

static const struct {
    double cell_m;
    float least_reach; ///< Beyond this share of the distance, density falls with its square.
} LAYERS[] = {[LAYER_GRASS] = {4, 0.26F}, [LAYER_SCRUB] = {32, 0.22F}, [LAYER_TREES] = {64, 0.45F}};

typedef struct slot {
    const placement *input;
    const biome *land; ///< In this cell.
    scarp_vec3 at_m;
    double slope, shade; ///< The second is positive where the ground faces north.
    mapped_cover map;
    double sea_m;
    cover shares;
    float rank; ///< From 0, for the largest and farthest seen, to 1.
    uint64_t id;
    rng_state rng;
} slot;

double scatter_cell_m(scatter_layer which) {
    return LAYERS[which].cell_m;
}

static double patchiness(const slot *own, double period_m, int channel) {
    return noise_at(own->input->noise, own->at_m.x / period_m, own->at_m.z / period_m, channel);
}

static bool by_chance(slot *own, double chance) {
    return rng_uniform(&own->rng, 0, 1) < chance;
}

static double prominence_m(const slot *own) {
    double sum_m = 0;
    for (int side = 0; side < 4; side++) {
        double off_m = side & 1 ? KNOLL_M : -KNOLL_M;
        scarp_vec2 at_m = {own->at_m.x + (side & 2 ? off_m : 0),
                           own->at_m.z + (side & 2 ? 0 : off_m)};
        double height_m = level_surface_at(own->input->ground->heights.lv, at_m).height_m;
        sum_m += isnan(height_m) ? 0 : own->at_m.y - height_m;
    }
    return sum_m / 4;
}

static bool choose_tree(slot *own, scatter_instance *out) {
    const biome *land = own->land;
    double headroom_m = land->forest_to_m - own->at_m.y;
    double lone = headroom_m > 0 ? 0.02 * own->shares.grass * (0.1 + patchiness(own, 1024, 2)) : 0;
    if (own->slope > (own->map.woods > 0 ? 1.2 : 0.9) || own->shares.glade >= 1 ||
        !by_chance(own, 0.72 * own->shares.forest + lone) ||
        by_chance(own, own->map.woods > 0 ? 0 : (prominence_m(own) - 3) / 2)) {
        return false;
    }
    float vigour = (1.15F - 0.55F * own->rank) * (float)(1 + 0.9 * patchiness(own, 2048, 1));
    if (land->ground == SCARP_GROUND_DESERT && own->map.woods <= 0) {
        out->kind = KIND_BUSH;
        out->height_m = 4 * vigour;
        return true;
    }
    // Broad leaves keep to the lowlands, and trees are stunted toward their upper limit.
    double lowness = headroom_m / land->forest_span_m;
    double mildness = lowness - (land->ground == SCARP_GROUND_ALPINE ? 0.75 : 0.35);
    if (by_chance(own, 2 * mildness + 3 * patchiness(own, 4096, 3))) {
        out->kind = KIND_OAK;
        out->height_m = 13.5F * vigour;
    } else {
        out->kind = by_chance(own, 0.6) ? KIND_SPRUCE : KIND_FIR;
        out->height_m = vigour * (float)fmin(fmax(14 + headroom_m / 30, 7), 20);
    }
    return true;
}

/// Snow reaches below its line in patches, as snow_share() in ground.glsl has it. The margin is for
/// hollows.
static bool may_be_snowy(const slot *own) {
    const double margin_m = 280;
    double above_m = own->at_m.y - own->land->snow_line_m + 260 * fmin(own->shade, 0.7) + margin_m;
    return above_m > -300 && above_m + 210 * patchiness(own, FOREST_WIDE_M, 3) +
                                     260 * patchiness(own, FOREST_MIDDLE_M, 3) >
                                 0;
}

static bool choose_scrub(slot *own, scatter_instance *out) {
    const biome *land = own->land;
    const cover *shares = &own->shares;
    double bare = 1 - shares->snow;
    double stony =
        (0.035 + 0.25 * shares->rock + 0.12 * fmin(land->dryness, 1) + 0.15 * own->slope) *
        (1 + 7 * patchiness(own, 512, 0));
    bool is_tended = own->map.ground == GROUND_TOWN || own->map.ground == GROUND_FARMLAND ||
                     own->map.ground == GROUND_SAND;
    if (own->slope > 0.85 || shares->snow > 0.3 || may_be_snowy(own) ||
        (is_tended && own->map.woods <= 0)) {
        return false;
    }
    if (own->map.is_bank || by_chance(own, stony * bare)) {
        out->kind = KIND_STONE;
        out->height_m = 0.14F / (0.1F + own->rank) * rng_uniform(&own->rng, 0.6F, 1.1F);
        return true;
    }
    out->kind = KIND_BUSH;
    out->height_m = (1.5F - own->rank) * (float)(1.1 - 0.5 * land->dryness);
    double bushy = (0.03 + 0.2 * shares->forest + 0.2 * land->dryness * land->dryness) *
                   (1 + 8 * patchiness(own, 512, 3));
    return land->ground != SCARP_GROUND_BARREN && own->at_m.y > own->sea_m + 3 &&
           by_chance(own, bushy * bare * (1 - shares->rock));
}

// The shader narrows this down to where the ground is turf.
static bool choose_grass(slot *own, scatter_instance *out) {
    double lush = 1 + 2.6 * patchiness(own, 64, 1);
    out->kind = KIND_TUFT;
    out->height_m = rng_uniform(&own->rng, 0.2F, 0.36F) * (float)lush;
    return lush > 0.4 && own->slope < 0.9 && own->shares.snow < 0.5 &&
           by_chance(own, (0.95 - 0.85 * own->land->dryness) * (1 - 0.7 * own->shares.forest));
}

static bool is_within_data(const scarp_source *source, scarp_vec2 at_m) {
    scarp_box extent = scarp_source_extent(source, 0);
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, 0);
    int64_t x = texel_floor(at_m.x / spacing_m.x);
    int64_t z = texel_floor(at_m.z / spacing_m.z);
    return box_holds(extent, x, z) && box_holds(extent, x + 1, z + 1);
}

static int8_t sixty_fourths(double rise) {
    return (int8_t)clamp_i64(texel_floor(64 * rise + 0.5), -127, 127);
}

/// Whether the sea and the edits leave an instance standing on ground of this height.
static bool is_left(const slot *own, double ground_m) {
    const scarp_cover_source *edits = own->input->ground->heights.map.source.cover;
    scarp_vec3 foot_m = {own->at_m.x, ground_m, own->at_m.z};
    slot same_draw = *own;
    return isfinite(ground_m) && ground_m > own->sea_m &&
           (!edits || by_chance(&same_draw, edits->growth(edits->control.user, foot_m, own->id)));
}

static bool fill_slot(slot *own, scatter_layer which, scarp_vec2 at_m, scatter_instance *out) {
    static bool (*const choose[])(slot *, scatter_instance *) = {
        [LAYER_GRASS] = choose_grass, [LAYER_SCRUB] = choose_scrub, [LAYER_TREES] = choose_tree};
    const placement *input = own->input;
    const cpu_level *heights = &input->ground->heights;
    height_sample broad =
        height_sample_of(level_surface_at(heights->lv, at_m), heights->lv->spacing_m);
    // Grass grows up to a path's edge, as the shader keeps it to the turf.
    bool is_free = site_read_map(input->ground, at_m, &own->map) || which == LAYER_GRASS ||
                   (which == LAYER_SCRUB && own->map.is_bank);
    own->sea_m = own->map.is_dry ? -INFINITY : own->land->sea_level_m;
    if (!is_free || !isfinite(broad.height_m) || broad.height_m <= own->sea_m + 0.5) {
        return false;
    }
    own->at_m = (scarp_vec3){at_m.x, broad.height_m, at_m.z};
    own->slope = sqrt(broad.rise.x * broad.rise.x + broad.rise.z * broad.rise.z);
    own->shade = broad.rise.z;
    own->shares = biome_cover(own->land, input->noise, own->at_m, own->slope, own->map);
    if (!choose[which](own, out) || input->hidden_kinds >> out->kind & 1 ||
        !is_within_data(&heights->map.source, at_m) ||
        !site_allows(input->ground, at_m, out->kind == KIND_STONE)) {
        return false;
    }
    // A shore is judged by the lowest ground that may lie between the site's texels, so that the
    // finer surface, which depends on the eye, seldom has anything left to refuse.
    double dip_m = which == LAYER_GRASS ? 0 : 0.5 + 0.25 * own->slope * heights->lv->spacing_m.x;
    if (!is_left(own, broad.height_m - dip_m)) {
        return false;
    }
    height_sample exact = input->surface(input->user, at_m);
    out->foot_m[1] = (float)exact.height_m;
    if (out->kind >= KIND_STONE) {
        out->rise[0] = sixty_fourths(exact.rise.x);
        out->rise[1] = sixty_fourths(exact.rise.z);
    }
    return exact.height_m >= broad.height_m - dip_m || is_left(own, exact.height_m);
}

static rng_state cell_rng(scatter_layer which, scarp_texel cell) {
    return rng_fork(rng_fork(rng_fork((rng_state){0}, which), cell.x), cell.z);
}

uint64_t placement_id(scatter_layer which, scarp_texel cell, int rank) {
    return rng_fork(cell_rng(which, cell), rank).state;
}

static bool is_asked_for(const scarp_area *only_m, scarp_vec2 at_m) {
    return !only_m || (at_m.x >= only_m->min.x && at_m.x < only_m->max.x &&
                       at_m.z >= only_m->min.z && at_m.z < only_m->max.z);
}

int place_instances(const placement *input, scatter_layer which, scarp_texel cell,
                    scatter_instance out[CELL_SLOTS]) {
    double cell_m = LAYERS[which].cell_m;
    scarp_vec2 corner_m = {(double)cell.x * cell_m, (double)cell.z * cell_m};
    if (!site_holds(input->ground,
                    (scarp_area){corner_m, {corner_m.x + cell_m, corner_m.z + cell_m}})) {
        return -1;
    }
    biome local = biome_at(input->land, corner_m);
    rng_state rng = cell_rng(which, cell);
    rng.state ^= source_world_key(&input->ground->heights.map.source) >> 1;
    uint8_t unused[CELL_SLOTS];
    for (int i = 0; i < CELL_SLOTS; i++) {
        unused[i] = (uint8_t)i;
    }
    int count = 0;
    for (int i = 0; i < CELL_SLOTS; i++) {
        uint8_t *drawn = &unused[i + (int)(rng_next(&rng) % (uint64_t)(CELL_SLOTS - i))];
        int col = *drawn % SIDE_SLOTS;
        int row = *drawn / SIDE_SLOTS;
        *drawn = unused[i];

        slot own = {input, &local, .rank = ((float)i + 0.5F) / CELL_SLOTS,
                    placement_id(which, cell, i), rng_fork(rng, i)};
        scatter_instance made = {.reach = fminf(LAYERS[which].least_reach / sqrtf(own.rank), 1),
                                 .rank = (uint8_t)i};
        float slot_m = (float)cell_m / SIDE_SLOTS;
        made.foot_m[0] = slot_m * ((float)col + rng_uniform(&own.rng, 0.05F, 0.95F));
        made.foot_m[2] = slot_m * ((float)row + rng_uniform(&own.rng, 0.05F, 0.95F));
        made.turn = rng_uniform(&own.rng, 0, 1);
        scarp_vec2 at_m = {corner_m.x + made.foot_m[0], corner_m.z + made.foot_m[2]};
        if (is_asked_for(input->only_m, at_m) && fill_slot(&own, which, at_m, &made)) {
            out[count++] = made;
        }
    }
    return count;
}
