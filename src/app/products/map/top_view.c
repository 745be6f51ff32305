#include "app/products/map/top_view.h"

#include "app/common/scene/height_grid.h"
#include "base/angles.h"
#include "base/box.h"

#include <cglm/cam.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIDE_TEXELS = 1500, FOV_DEG = 5 };

static bool read_heights(top_view *self, scarp_terrain *terrain, scarp_area area_m,
                         scarp_error *error) {
    const scarp_source *source = scarp_terrain_source(terrain);
    int level = -1;
    scarp_box box;
    do {
        scarp_vec2 texel_m = scarp_source_spacing_m(source, ++level);
        box = (scarp_box){
            {texel_floor(area_m.min.x / texel_m.x), texel_floor(area_m.min.z / texel_m.z)},
            {texel_ceil(area_m.max.x / texel_m.x) + 1, texel_ceil(area_m.max.z / texel_m.z) + 1}};
    } while (max_i64(box_width(box), box_height(box)) > MOST_SIDE_TEXELS);
    return height_grid_make(&self->grid, source, level, box, error) &&
           scarp_terrain_read(terrain, level, box, self->grid.heights_m, error) == SCARP_OK;
}

/// Whether the area is all of a terrain, whose range of heights the look already has.
static bool is_whole(const scene *world, scarp_area area_m) {
    scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
    return world->dataset && area_m.min.x <= 0 && area_m.min.z <= 0 && area_m.max.x >= size_m.x &&
           area_m.max.z >= size_m.z;
}

bool top_view_place(top_view *self, scene *world, scarp_area area_m, scarp_vec2 corner_m,
                    scarp_vec2 pixel_m, scarp_error *error) {
    *self = (top_view){.corner_m = corner_m, .pixel_m = pixel_m};
    if (!read_heights(self, world->terrain, area_m, error)) {
        return false;
    }
    scarp_range range = height_grid_range(&self->grid);
    scarp_look *look = &world->look;
    if (look->map != SCARP_MAP_NONE && range.max_m > range.min_m && !is_whole(world, area_m)) {
        look->low_m = range.min_m;
        look->high_m = range.max_m;
    }
    if (look->time_h == 0 && look->utc_s == 0) {
        // Lit from the south, valleys look like ridges.
        look->sun = axes_of(315, 32).ahead;
    }
    look->block_m = 0;

    scarp_view *view = &world->view;
    if (world->dataset && scarp_dataset_describe(world->dataset).nodata_count > 0) {
        view->error_px /= 5; // From above the mesh is coarse, and would leave the outline ragged.
    }
    scarp_vec2 middle_m = top_view_ground_m(self, view->width_px / 2.0, view->height_px / 2.0);
    double top_m = range.max_m >= range.min_m ? range.max_m : look->high_m;
    float fov = (float)(FOV_DEG * RADIANS_PER_DEGREE);
    view->orthographic_m = view->height_px * pixel_m.z / (2 * tan(fov / 2.0));
    mat4 projection;
    glm_perspective(fov, (float)(view->width_px * pixel_m.x / (view->height_px * pixel_m.z)), 1, 2,
                    projection);
    view->projection = memcpy(self->projection, projection, sizeof projection);
    view->camera = (scarp_camera){
        .eye_m = {middle_m.x, top_m + view->orthographic_m / view->exaggeration, middle_m.z},
        .pitch_deg = -90,
        .fov_deg = FOV_DEG};
    return true;
}

void top_view_free(top_view *self) {
    free(self->grid.heights_m);
}

scarp_vec2 top_view_ground_m(const top_view *self, double x_px, double y_px) {
    return (scarp_vec2){self->corner_m.x + x_px * self->pixel_m.x,
                        self->corner_m.z + y_px * self->pixel_m.z};
}
