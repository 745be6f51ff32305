#include "app/products/export/mesh_texture.h"

#include "app/products/map/top_view.h"
#include "app/products/tiled_frame.h"
#include "base/angles.h"
#include "base/box.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/// Where the imagery has no data.
static const double BARE_GREY = 160;

static bool keep_strip(void *user, picture_strip strip, scarp_error *error) {
    (void)error;
    size_t row_bytes = 3 * (size_t)strip.width_px;
    memcpy(((picture_strip *)user)->rgb + (size_t)strip.top_px * row_bytes, strip.rgb,
           (size_t)strip.height_px * row_bytes);
    return true;
}

static bool draw_look(picture_strip *texture, scene *world, scarp_area area_m, double pixel_m,
                      const scarp_reporter *reporter, scarp_error *error) {
    world->view.width_px = texture->width_px;
    world->view.height_px = texture->height_px;
    top_view top;
    bool placed =
        top_view_place(&top, world, area_m, area_m.min, (scarp_vec2){pixel_m, pixel_m}, error);
    top_view_free(&top);
    tiled_frame_desc frame = {
        .supersample = 1, .take_strip = keep_strip, .user = texture, .reporter = *reporter};
    return placed && tiled_frame_draw(world, &frame, error);
}

/// Interpolates bilinearly at `at`, which is in the texels' own coordinates.
static void sample_imagery(const uint8_t *rgba, scarp_box box, scarp_vec2 at, uint8_t *rgb) {
    scarp_texel first = {texel_floor(at.x), texel_floor(at.z)};
    double sums[3] = {0};
    for (int i = 0; i < 4; i++) {
        scarp_texel corner = {first.x + i % 2, first.z + i / 2};
        double weight = (1 - fabs(at.x - (double)corner.x)) * (1 - fabs(at.z - (double)corner.z));
        scarp_texel held = box_nearest(box, corner);
        const uint8_t *texel =
            rgba + 4 * ((held.z - box.min.z) * box_width(box) + held.x - box.min.x);
        bool is_near = box_holds(box_grow(box, 1), corner.x, corner.z);
        double alpha = is_near ? texel[3] / 255.0 : 0;
        for (int part = 0; part < 3; part++) {
            sums[part] += weight * (alpha * texel[part] + (1 - alpha) * BARE_GREY);
        }
    }
    for (int part = 0; part < 3; part++) {
        rgb[part] = (uint8_t)lround(sums[part]);
    }
}

static bool resample_imagery(picture_strip *texture, const scarp_source *imagery, scarp_area area_m,
                             double pixel_m, scarp_error *error) {
    double finest_m = fmin(imagery->spacing_m.x, imagery->spacing_m.z);
    int level = (int)clamp(round(log2(pixel_m / finest_m)), 0, 30);
    scarp_vec2 texel_m = scarp_source_spacing_m(imagery, level);
    scarp_vec2 first = {(area_m.min.x - imagery->origin_m.x) / texel_m.x,
                        (area_m.min.z - imagery->origin_m.z) / texel_m.z};
    scarp_vec2 span = {(area_m.max.x - area_m.min.x) / texel_m.x,
                       (area_m.max.z - area_m.min.z) / texel_m.z};
    scarp_box extent = scarp_source_extent(imagery, level);
    scarp_texel last = box_nearest(
        extent, (scarp_texel){texel_ceil(first.x + span.x), texel_ceil(first.z + span.z)});
    scarp_box box = {box_nearest(extent, (scarp_texel){texel_floor(first.x), texel_floor(first.z)}),
                     {last.x + 1, last.z + 1}};
    uint8_t *rgba = calloc((size_t)box_area(box) + 1, 4);
    if (!rgba) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the imagery; lower --texture");
    }
    imagery->fill(imagery->user, level, box, rgba);
    uint8_t *rgb = texture->rgb;
    for (int y = 0; y < texture->height_px; y++) {
        for (int x = 0; x < texture->width_px; x++, rgb += 3) {
            sample_imagery(rgba, box,
                           (scarp_vec2){first.x + span.x * (x + 0.5) / texture->width_px,
                                        first.z + span.z * (y + 0.5) / texture->height_px},
                           rgb);
        }
    }
    free(rgba);
    return true;
}

bool mesh_texture_make(picture_strip *texture, scene *world, scarp_area area_m, int most_px,
                       const scarp_reporter *reporter, scarp_error *error) {
    const scarp_source *imagery =
        scene_shows_imagery(world) ? scarp_dataset_imagery(world->dataset) : NULL;
    scarp_vec2 size_m = {area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z};
    double pixel_m = fmax(size_m.x, size_m.z) / most_px;
    if (imagery) { // More than two pixels for each of its texels would add nothing.
        pixel_m = fmax(pixel_m, fmin(imagery->spacing_m.x, imagery->spacing_m.z) / 2);
    }
    *texture = (picture_strip){.width_px = (int)fmax(size_m.x / pixel_m + 1e-6, 1),
                               .height_px = (int)fmax(size_m.z / pixel_m + 1e-6, 1)};
    texture->rgb = calloc((size_t)texture->width_px * (size_t)texture->height_px, 3);
    if (!texture->rgb) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the texture; lower --texture");
    }
    return imagery ? resample_imagery(texture, imagery, area_m, pixel_m, error)
                   : draw_look(texture, world, area_m, pixel_m, reporter, error);
}
