#include "scatter/site.h"

#include "base/cover_source.h"

#include <string.h>

/// Heights show slopes and hilltops, and imagery shows a road of two lanes.
#define HEIGHT_TEXEL_M 6
#define IMAGERY_TEXEL_M 1.5
#define LAND_TEXEL_M 3

scarp_status site_init(site *self, job_system *jobs, const scarp_source *heights,
                       const scarp_source *imagery, scarp_error *error) {
    scarp_status status =
        cpu_level_init(&self->heights, jobs, heights, true, HEIGHT_TEXEL_M, error);
    if (status == SCARP_OK && heights->cover && heights->cover->land) {
        status = cpu_level_init(&self->land, jobs, &heights->cover->land->site_texels, false,
                                LAND_TEXEL_M, error);
    }
    return status == SCARP_OK && imagery
               ? cpu_level_init(&self->imagery, jobs, imagery, false, IMAGERY_TEXEL_M, error)
               : status;
}

void site_free(site *self) {
    cpu_level_free(&self->heights);
    cpu_level_free(&self->imagery);
    cpu_level_free(&self->land);
}

scarp_status site_update(site *self, scarp_vec2 centre_m, double half_side_m, bool wait,
                         scarp_error *error) {
    scarp_status status =
        cpu_level_update(&self->heights, centre_m, half_side_m + SITE_MARGIN_M, wait, error);
    if (status == SCARP_OK && self->land.lv) {
        status = cpu_level_update(&self->land, centre_m, half_side_m, wait, error);
    }
    return status == SCARP_OK && self->imagery.lv
               ? cpu_level_update(&self->imagery, centre_m, half_side_m, wait, error)
               : status;
}

bool site_is_loaded(const site *self) {
    return clipmap_is_loaded(&self->heights.map) && clipmap_is_loaded(&self->imagery.map) &&
           clipmap_is_loaded(&self->land.map);
}

/// The north-west corner of the cell that holds a point.
static scarp_texel cell_at(const level *lv, scarp_vec2 at_m) {
    return (scarp_texel){texel_floor((at_m.x - lv->origin_m.x) / lv->spacing_m.x),
                         texel_floor((at_m.z - lv->origin_m.z) / lv->spacing_m.z)};
}

bool texels_cover(const level *lv, scarp_box texels, scarp_area area_m) {
    scarp_texel last = cell_at(lv, area_m.max);
    scarp_box wanted =
        box_intersect((scarp_box){cell_at(lv, area_m.min), {last.x + 2, last.z + 2}}, lv->extent);
    return lv->active && box_equals(box_intersect(wanted, texels), wanted);
}

bool site_holds(const site *self, scarp_area area_m) {
    const level *heights = self->heights.lv;
    const level *imagery = self->imagery.lv;
    const level *land = self->land.lv;
    scarp_area around_m = {{area_m.min.x - SITE_MARGIN_M, area_m.min.z - SITE_MARGIN_M},
                           {area_m.max.x + SITE_MARGIN_M, area_m.max.z + SITE_MARGIN_M}};
    return texels_cover(heights, heights->valid, around_m) &&
           (!imagery || texels_cover(imagery, imagery->valid, area_m)) &&
           (!land || texels_cover(land, land->valid, area_m));
}

bool site_read_map(const site *self, scarp_vec2 at_m, mapped_cover *found) {
    const level *lv = self->land.lv;
    double covered = 0;
    *found = (mapped_cover){0};
    for (int i = 0; i < 4 && lv; i++) {
        scarp_texel cell = cell_at(lv, at_m);
        scarp_texel at = {cell.x + i % 2, cell.z + i / 2};
        double weight = (1 - fabs(at_m.x / lv->spacing_m.x - (double)at.x)) *
                        (1 - fabs(at_m.z / lv->spacing_m.z - (double)at.z));
        land_texel texel = {0};
        if (box_holds(lv->valid, at.x, at.z)) {
            memcpy(&texel, toroidal_grid_at(&lv->heights, at.x, at.z), sizeof texel);
        }
        covered += weight * land_share(texel.surface);
        found->woods += weight * (texel.woods & ~1) / 126;
        found->ground = land_share(texel.ground) > 0.5 ? land_class(texel.ground) : found->ground;
        found->is_bank |= land_class(texel.surface) == SURFACE_STREAM;
        found->is_dry = texel.woods & 1;
    }
    found->is_bank &= covered > 0.08 && covered < 0.8;
    return covered < 0.04;
}

/// From 0 to 1 in sRGB; `has_data` is false off the imagery.
typedef struct colour {
    double red, green, blue;
    bool has_data;
} colour;

static colour colour_at(const level *lv, scarp_texel at) {
    uint8_t rgba[4] = {0};
    if (box_holds(lv->valid, at.x, at.z)) {
        memcpy(rgba, toroidal_grid_at(&lv->heights, at.x, at.z), sizeof rgba);
    }
    return (colour){rgba[0] / 255.0, rgba[1] / 255.0, rgba[2] / 255.0, rgba[3] > 178};
}

/// The shade between crowns has little colour too, but is darker than asphalt.
static bool is_grey(colour own) {
    double most = fmax(fmax(own.red, own.green), own.blue);
    return own.has_data && most > 0.15 && fmin(fmin(own.red, own.green), own.blue) > 0.87 * most;
}

bool site_allows(const site *self, scarp_vec2 at_m, bool is_stone) {
    const level *lv = self->imagery.lv;
    if (!lv) {
        return true;
    }
    // A texel on the edge of a road is partly green, so its neighbours count too.
    scarp_texel cell = cell_at(lv, at_m);
    for (int i = 0; i < 4; i++) {
        if (is_grey(colour_at(lv, (scarp_texel){cell.x + i % 2, cell.z + i / 2}))) {
            return false;
        }
    }
    colour own = colour_at(lv, level_texel_at(lv, at_m));
    bool is_dry = own.blue <= 1.1 * own.red && own.blue <= 0.75;
    bool is_green = 0.97 * own.green > fmax(0.95 * own.red, own.blue) && own.green <= 0.7;
    return !own.has_data || (is_stone ? is_dry : is_green);
}
