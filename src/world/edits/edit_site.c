#include "world/edits/edit_site.h"

#include "base/provenance.h"
#include "base/source_calls.h"
#include "world/edits/compositing.h"
#include "world/height_boxes.h"

enum { DECAL_PROBES = 4 };

/// In samples: how far two grids may differ and still be one, and from one sample to the next.
static const double GRID_TOLERANCE = 0.25;
static const double STEP_TOLERANCE = 0.01;

static scarp_box box_at(scarp_texel sample) {
    return (scarp_box){sample, {sample.x + 1, sample.z + 1}};
}

static edit_probe probe_at(const scarp_source *ground, const edit_tiles *tiles, scarp_texel near) {
    edit_probe probe = {box_nearest(scarp_source_extent(ground, 0), near), .ground_m = NAN};
    scarp_box box = box_at(probe.sample);
    composite_edits(tiles, DATA_LAYER, 0, box, box, &probe.offset_m);
    if (source_request(ground, 0, box, NULL) == SCARP_READY) {
        ground->fill(ground->user, 0, box, &probe.ground_m);
    }
    const scarp_provenance *data = ground->provenance;
    for (int i = 0; i < 2; i++) {
        scarp_vec2 at_m = {(double)(probe.sample.x + i) * ground->spacing_m.x,
                           (double)(probe.sample.z + i) * ground->spacing_m.z};
        if (!data || !data->to_degrees(data->user, at_m, &probe.degrees[i])) {
            probe.degrees[i] = (scarp_vec2){NAN, NAN};
        }
    }
    return probe;
}

/// The sample at a tile's largest offset.
static scarp_texel peak_of(const edit_tile *tile) {
    int peak = 0;
    for (int i = 1; i < EDIT_TILE_TEXELS; i++) {
        peak = fabsf(tile->offsets_m[i]) > fabsf(tile->offsets_m[peak]) ? i : peak;
    }
    scarp_texel first = edit_tile_box(tile).min;
    scarp_texel at = {first.x + peak % EDIT_TILE_SIZE, first.z + peak / EDIT_TILE_SIZE};
    return box_on_level(box_at(at), layer_grid(tile->key.layer), 0).min;
}

edit_site edit_site_survey(const scarp_source *ground, terrain_identity identity,
                           const edit_tiles *tiles, const decal_list *decals) {
    edit_site site = {identity, .start = {NAN, NAN}};
    site.start = ground->provenance ? ground->provenance->start : site.start;
    size_t step = tiles->count / (PROBE_LIMIT - DECAL_PROBES) + 1;
    for (size_t i = 0; i < tiles->count; i++) {
        if (!edit_tile_is_blank(tiles->items[i])) {
            site.probes[site.probe_count++] = probe_at(ground, tiles, peak_of(tiles->items[i]));
            i += step - 1;
        }
    }
    for (size_t i = 0; i < decals->count; i += decals->count / DECAL_PROBES + 1) {
        scarp_vec2 at_m = decals->points_m[decals->items[i].first_point];
        site.probes[site.probe_count++] =
            probe_at(ground, tiles, box_under((scarp_area){at_m, at_m}, ground->spacing_m).min);
    }
    return site;
}

bool edit_site_has_place(const edit_site *site) {
    return site->probe_count > 0 && !isnan(site->probes[0].degrees[0].x);
}

/// A spacing may have been through a file format that rounds it.
static bool spacing_matches(double stored_m, double spacing_m) {
    return fabs(stored_m - spacing_m) <= 1e-6 * spacing_m;
}

static scarp_status check_identity(const char *path, terrain_identity stored,
                                   const terrain_identity *identity, scarp_error *error) {
    const char *other = NULL;
    if (stored.world_version != identity->world_version) {
        other = stored.world_version == 0      ? "a terrain other than the procedural world"
                : identity->world_version == 0 ? "the procedural world"
                : stored.world_version == 1    ? "procedural world 1; see `world`"
                                               : "procedural world 2; see `world`";
    } else if (stored.world_seed != identity->world_seed) {
        return fail(error, SCARP_BAD_INPUT, "%s: these edits were made on the world of seed %llu",
                    path, (unsigned long long)stored.world_seed);
    } else if (stored.cols != identity->cols || stored.rows != identity->rows) {
        return fail(
            error, SCARP_BAD_INPUT,
            "%s: these edits were made on a terrain of %lld x %lld samples, not %lld x %lld", path,
            (long long)stored.cols, (long long)stored.rows, (long long)identity->cols,
            (long long)identity->rows);
    } else if (!spacing_matches(stored.spacing_m.x, identity->spacing_m.x) ||
               !spacing_matches(stored.spacing_m.z, identity->spacing_m.z)) {
        other = "a terrain with another spacing";
    }
    return other ? fail(error, SCARP_BAD_INPUT, "%s: these edits were made on %s", path, other)
                 : SCARP_OK;
}

/// Finds the shift from the probes that are on the ground or near it.
static scarp_status find_shift(const edit_site *site, const scarp_source *ground, const char *path,
                               scarp_vec2 *shift, scarp_error *error) {
    const scarp_provenance *data = ground->provenance;
    scarp_box extent = box_grow(scarp_source_extent(ground, 0), 1);
    bool is_on_ground = false;
    bool fits = true;
    *shift = (scarp_vec2){NAN, NAN};
    for (const edit_probe *probe = site->probes; probe < site->probes + site->probe_count;
         probe++) {
        scarp_vec2 at_m[2];
        if (!data->from_degrees(data->user, probe->degrees[0], &at_m[0]) ||
            !data->from_degrees(data->user, probe->degrees[1], &at_m[1])) {
            continue;
        }
        scarp_vec2 at = {at_m[0].x / ground->spacing_m.x, at_m[0].z / ground->spacing_m.z};
        scarp_vec2 own = {at.x - (double)probe->sample.x, at.z - (double)probe->sample.z};
        *shift = isnan(shift->x) ? own : *shift;
        is_on_ground |= box_holds(extent, texel_floor(at.x), texel_floor(at.z));
        fits &= hypot(own.x - shift->x, own.z - shift->z) < GRID_TOLERANCE &&
                hypot(at_m[1].x / ground->spacing_m.x - at.x - 1,
                      at_m[1].z / ground->spacing_m.z - at.z - 1) < STEP_TOLERANCE;
    }
    if (hypot(remainder(shift->x, 1), remainder(shift->z, 1)) < STEP_TOLERANCE) {
        *shift = (scarp_vec2){round(shift->x), round(shift->z)};
    }
    scarp_vec2 place = site->probes[0].degrees[0];
    if (!is_on_ground) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: these edits were made at %.5f,%.5f, which is not on this terrain", path,
                    place.z, place.x);
    }
    return fits ? SCARP_OK
                : fail(error, SCARP_BAD_INPUT,
                       "%s: these edits were made at %.5f,%.5f on another grid, with samples "
                       "%.3g m apart; this one's are %.3g m apart",
                       path, place.z, place.x, site->identity.spacing_m.z, ground->spacing_m.z);
}

/// Ground that is known to have edits baked in takes only those that were made on it. Any other
/// gives itself away by having these edits' offsets.
static bool is_baked_in(const edit_site *site, const scarp_source *ground, scarp_vec2 shift) {
    bool is_baked = ground->provenance && ground->provenance->has_baked_edits;
    uint32_t changed = 0;
    uint32_t matches = 0;
    for (const edit_probe *probe = site->probes;
         probe < site->probes + site->probe_count && ground->cols > 0; probe++) {
        float height_m = NAN;
        read_padded(ground, 0,
                    box_at((scarp_texel){texel_floor((double)probe->sample.x + shift.x + 0.5),
                                         texel_floor((double)probe->sample.z + shift.z + 0.5)}),
                    &height_m);
        double rise_m = height_m - probe->ground_m;
        double size_m = fabsf(probe->offset_m);
        changed += fabs(rise_m) > 0.5 * size_m + 0.01;
        matches += size_m > 0.05 && fabs(rise_m - probe->offset_m) < 0.02 * size_m + 0.005;
    }
    return is_baked ? site->probe_count == 0 || changed > 0 : 4 * matches > site->probe_count;
}

scarp_status edit_site_place(const edit_site *site, const scarp_source *ground,
                             const terrain_identity *identity, const char *path,
                             edit_placement *placement, scarp_error *error) {
    *placement = (edit_placement){{0, 0}, ground->spacing_m, ground->spacing_m};
    const scarp_provenance *data = ground->provenance;
    scarp_vec2 degrees;
    scarp_status status;
    if (edit_site_has_place(site) && data &&
        data->to_degrees(data->user, (scarp_vec2){0}, &degrees)) {
        placement->from_spacing_m = site->identity.spacing_m;
        status = find_shift(site, ground, path, &placement->shift, error);
    } else {
        status = check_identity(path, site->identity, identity, error);
    }
    return status == SCARP_OK && is_baked_in(site, ground, placement->shift)
               ? fail(error, SCARP_BAD_INPUT,
                      "%s: these edits are older than the ones baked into this terrain, or are "
                      "those; open the terrain that they were made on, or start a new file",
                      path)
               : status;
}
