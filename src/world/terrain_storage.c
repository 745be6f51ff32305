// Saves and loads a terrain's edits.
#include "base/provenance.h"
#include "world/edits/decal_file.h"
#include "world/edits/relocation.h"
#include "world/terrain_internal.h"

scarp_status scarp_terrain_save_edits(scarp_terrain *terrain, const char *path,
                                      scarp_error *error) {
    if (!path) {
        return fail(error, SCARP_BAD_ARGUMENT, "the path for edits is NULL");
    }
    pthread_mutex_lock(&terrain->editing_lock);
    edit_site site =
        edit_site_survey(&terrain->ground, terrain->identity, &terrain->tiles, &terrain->decals);
    scarp_status status = edit_file_write(path, site, &terrain->tiles, &terrain->decals,
                                          terrain->baked_decal_count, error);
    if (status == SCARP_OK) {
        terrain->saved_state = terrain->history.state;
    }
    pthread_mutex_unlock(&terrain->editing_lock);
    return status;
}

static void log_edits(scarp_terrain *terrain, const edit_tiles *tiles, const decal_list *decals) {
    for (size_t i = 0; i < tiles->count; i++) {
        change_log_add(&terrain->changes, terrain_footprint_m(terrain, tiles->items[i]));
    }
    terrain_log_decals(terrain, decals, 0, decals->count);
}

/// Leaves the former edits in the two lists.
static void swap_edits(scarp_terrain *terrain, edit_tiles *tiles, decal_list *decals) {
    pthread_mutex_lock(&terrain->editing_lock);
    pthread_mutex_lock(&terrain->tiles_lock);
    edit_tiles former_tiles = terrain->tiles;
    decal_list former_decals = terrain->decals;
    terrain->tiles = *tiles;
    terrain->decals = *decals;
    *tiles = former_tiles;
    *decals = former_decals;
    pthread_mutex_unlock(&terrain->tiles_lock);
    log_edits(terrain, tiles, decals);
    log_edits(terrain, &terrain->tiles, &terrain->decals);
    edit_history_free(&terrain->history);
    terrain->history.decal_count = terrain->decals.count;
    terrain->saved_state = terrain->history.state;
    pthread_mutex_unlock(&terrain->editing_lock);
}

static scarp_status add_baked_decals(const scarp_terrain *terrain, decal_list *decals,
                                     scarp_error *error) {
    const scarp_provenance *data = terrain->ground.provenance;
    return data && data->shape_bytes > 0
               ? decals_decode("the pack", data->shapes, data->shape_bytes, decals, error)
               : SCARP_OK;
}

scarp_status terrain_load_baked_decals(scarp_terrain *terrain, scarp_error *error) {
    scarp_status status = add_baked_decals(terrain, &terrain->decals, error);
    terrain->baked_decal_count = terrain->history.decal_count = terrain->decals.count;
    terrain_log_decals(terrain, &terrain->decals, 0, terrain->decals.count);
    return status;
}

scarp_status scarp_terrain_load_edits(scarp_terrain *terrain, const char *path,
                                      scarp_error *error) {
    if (!path) {
        return fail(error, SCARP_BAD_ARGUMENT, "the path for edits is NULL");
    }
    edit_site site;
    edit_placement placement;
    edit_tiles tiles = {0};
    decal_list stored = {0};
    decal_list decals = {0};
    scarp_status status = edit_file_read(path, &site, &tiles, &stored, error);
    if (status == SCARP_OK) {
        status =
            edit_site_place(&site, &terrain->ground, &terrain->identity, path, &placement, error);
    }
    status = status == SCARP_OK ? relocate_tiles(&tiles, &placement, error) : status;
    status = status == SCARP_OK ? add_baked_decals(terrain, &decals, error) : status;
    status = status == SCARP_OK ? relocate_decals(&stored, &placement, &decals, error) : status;
    if (status == SCARP_OK) {
        swap_edits(terrain, &tiles, &decals);
    }
    edit_tiles_free(&tiles);
    decals_free(&stored);
    decals_free(&decals);
    return status;
}

scarp_edits_info scarp_edits_describe(const char *path) {
    edit_site site;
    if (!path || edit_file_read(path, &site, NULL, NULL, NULL) != SCARP_OK) {
        return (scarp_edits_info){0};
    }
    bool has_start = fabs(site.start.z) <= 90 && fabs(site.start.x) <= 360;
    return (scarp_edits_info){edit_site_has_place(&site),
                              has_start,
                              {site.start.z, site.start.x},
                              site.identity.world_version <= 2 ? (int)site.identity.world_version
                                                               : 0};
}
