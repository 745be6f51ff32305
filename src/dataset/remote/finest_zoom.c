#include "dataset/remote/finest_zoom.h"

#include "dataset/remote/mercator.h"
#include "dataset/remote/tile_sampler.h"

#include <stdlib.h>

enum {
    /// A service of the whole Earth has at least this zoom on land, at 30 m or so to a pixel.
    LAND_ZOOM = 12,
    CELLS = 4, ///< An area is cut into so many a side, and one tile is tried in each.
    CELL_SAMPLES = 64,
    SURVEY_SIDE = CELLS * CELL_SAMPLES,
};

/// The sea is at 0 m, give or take the rounding of its encoding.
static const float SHORE_M = 0.5F;

bool zoom_search_climb(zoom_search *search, scarp_vec2 uv) {
    int first_zoom = search->zoom;
    const void *texels = NULL;
    while (search->zoom < tile_loader_pyramid(search->loader)->max_zoom &&
           tile_loader_acquire(search->loader, tile_at(search->zoom + 1, uv), &texels,
                               &search->failure) == TILE_READY) {
        tile_loader_release(search->loader, texels);
        search->zoom++;
        search->at_uv = uv;
    }
    return search->zoom > first_zoom;
}

/// Returns heights over an area from a few coarse tiles, which the caller frees; or NULL.
static float *survey(const zoom_search *search, scarp_area area) {
    const tile_pyramid *pyramid = tile_loader_pyramid(search->loader);
    double side_uv = fmax(area.max.x - area.min.x, area.max.z - area.min.z);
    double zoom = fmin(ceil(log2(SURVEY_SIDE / (side_uv * pyramid->tile_px))), search->zoom);
    if (pyramid->colour || zoom + 2 < pyramid->min_zoom) {
        return NULL;
    }
    const double inset = 0.5 / SURVEY_SIDE;
    scarp_area centres = {area_at(area, inset, inset), area_at(area, 1 - inset, 1 - inset)};
    sample_grid grid =
        sample_grid_over((int)fmax(zoom, pyramid->min_zoom), centres, SURVEY_SIDE, SURVEY_SIDE);
    float *heights_m = malloc(sizeof(float[SURVEY_SIDE][SURVEY_SIDE]));
    if (heights_m && sampler_read(search->loader, &grid, heights_m, SURVEY_SIDE, NULL)) {
        free(heights_m);
        return NULL;
    }
    return heights_m;
}

/// Sets each cell's place to its highest land, or else to its middle. Returns whether there is any
/// land, or may be.
static bool choose_places(const zoom_search *search, scarp_area area,
                          scarp_vec2 places_uv[CELLS * CELLS]) {
    float *heights_m = survey(search, area);
    bool has_land = !heights_m;
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        scarp_texel first = {(int64_t)(cell % CELLS) * CELL_SAMPLES,
                             (int64_t)(cell / CELLS) * CELL_SAMPLES};
        scarp_texel top = {first.x + CELL_SAMPLES / 2, first.z + CELL_SAMPLES / 2};
        float top_m = SHORE_M;
        for (int i = 0; heights_m && i < CELL_SAMPLES * CELL_SAMPLES; i++) {
            scarp_texel at = {first.x + i % CELL_SAMPLES, first.z + i / CELL_SAMPLES};
            if (heights_m[at.z * SURVEY_SIDE + at.x] > top_m) {
                top_m = heights_m[at.z * SURVEY_SIDE + at.x];
                top = at;
                has_land = true;
            }
        }
        places_uv[cell] =
            area_at(area, ((double)top.x + 0.5) / SURVEY_SIDE, ((double)top.z + 0.5) / SURVEY_SIDE);
    }
    free(heights_m);
    return has_land;
}

/// Tries finer zooms all over an area. Returns whether it saw land there.
static bool look_over(zoom_search *search, scarp_area area, const scarp_area *region_uv) {
    const tile_pyramid *pyramid = tile_loader_pyramid(search->loader);
    scarp_vec2 places_uv[CELLS * CELLS];
    if (search->zoom == pyramid->max_zoom || search->failure.status != SCARP_OK) {
        return true;
    }
    if (!mercator_clip(&area, region_uv ? *region_uv : pyramid->bounds_uv)) {
        return false;
    }
    bool has_land = choose_places(search, area, places_uv);
    for (int i = 0; i < CELLS * CELLS && search->zoom < pyramid->max_zoom &&
                    search->failure.status == SCARP_OK;
         i++) {
        int zoom = search->zoom + 1;
        for (int next = i; next < CELLS * CELLS; next++) { // So that they load side by side.
            tile_loader_request(search->loader, tile_at(zoom, places_uv[next]), NULL);
        }
        bool has_climbed = zoom_search_climb(search, places_uv[i]);
        for (int next = i; has_climbed && next < CELLS * CELLS; next++) {
            tile_loader_cancel(search->loader, tile_at(zoom, places_uv[next]));
        }
    }
    return has_land;
}

/// With a `reach` of 1, each cell is one tile of the next zoom.
static scarp_area area_around(const zoom_search *search, double reach) {
    double tile_uv = ldexp(1, -search->zoom - 1);
    double half = fmin(reach * tile_uv * CELLS / 2, 0.5);
    scarp_vec2 middle = {round(search->at_uv.x / tile_uv) * tile_uv,
                         round(search->at_uv.z / tile_uv) * tile_uv};
    return (scarp_area){{middle.x - half, middle.z - half}, {middle.x + half, middle.z + half}};
}

void zoom_search_find_land(zoom_search *search, const scarp_area *region_uv) {
    const tile_pyramid *pyramid = tile_loader_pyramid(search->loader);
    // Imagery does not show where the sea is. A visit is on land already if its heights are.
    float height_m = region_uv ? 0 : INFINITY;
    sample_grid point =
        sample_grid_over(search->zoom, (scarp_area){search->at_uv, search->at_uv}, 1, 1);
    if (!pyramid->colour && search->zoom < pyramid->max_zoom) {
        sampler_read(search->loader, &point, &height_m, 1, NULL);
    }
    if (search->zoom >= LAND_ZOOM && height_m > SHORE_M) {
        return;
    }
    int first_zoom = search->zoom;
    if (region_uv) {
        look_over(search, *region_uv, region_uv);
    }
    for (int ring = 0; !region_uv && search->zoom == first_zoom && 2 * ring <= first_zoom; ring++) {
        if (look_over(search, area_around(search, ldexp(1, 2 * ring)), NULL)) {
            break;
        }
    }
    // A coarse tile is there for land that may lie in any of its children.
    for (int before = -1; before < search->zoom;) {
        before = search->zoom;
        look_over(search, area_around(search, 1), region_uv);
    }
}
