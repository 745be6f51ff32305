#include "gl/layer.h"

#include "base/box.h"
#include "base/status.h"

enum { CLEARANCE_STEPS = 4 }; ///< To each side of the eye.

static scarp_status allocate(void *user, int index, int size_texels, scarp_error *error) {
    layer *self = user;
    uploader_remove_texture(self->uploads, &self->textures[index]);
    if (self->format == TEXEL_R32F && !relief_allocate(&self->reliefs[index], size_texels)) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for a level of %d texels a side",
                    size_texels);
    }
    return uploader_add_texture(self->uploads, &self->textures[index], size_texels, self->format,
                                error);
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    layer *self = user;
    uploader_write(self->uploads, &self->textures[index], region.texture, texels);
    if (self->format == TEXEL_R32F) {
        relief_write(&self->reliefs[index], &self->map.levels[index], region, texels);
    }
}

scarp_status layer_init(layer *self, const scarp_source *source, texel_format format,
                        uploader *uploads, const scarp_renderer_desc *desc, scarp_error *error) {
    self->format = format;
    self->uploads = uploads;
    return clipmap_init(&self->map, source, (clipmap_sink){allocate, write_region, self},
                        desc->worker_count, desc->upload_budget_bytes, error);
}

void layer_free(layer *self) {
    clipmap_free(&self->map);
    for (int i = 0; i < self->map.level_count; i++) {
        uploader_remove_texture(self->uploads, &self->textures[i]);
        relief_free(&self->reliefs[i]);
    }
}

static scarp_texel nearest_in(scarp_box box, scarp_texel texel) {
    return (scarp_texel){clamp_i64(texel.x, box.min.x, box.max.x - 1),
                         clamp_i64(texel.z, box.min.z, box.max.z - 1)};
}

static bool holds_point(const level *lv, scarp_vec2 at_m) {
    scarp_texel texel = nearest_in(lv->extent, level_texel_at(lv, at_m));
    return box_holds(lv->valid, texel.x, texel.z);
}

double layer_clearance_m(const layer *heights, const projection *view, double reach_m) {
    scarp_vec3 eye_m = view->eye_m;
    // The finest level that reaches well past `reach_m`.
    const clipmap *map = &heights->map;
    int index = 0;
    for (; index < map->level_count; index++) {
        const level *lv = &map->levels[index];
        bool reaches =
            fmax(lv->spacing_m.x, lv->spacing_m.z) * lv->bounds.size_texels >= 3 * reach_m ||
            box_equals(lv->valid, lv->extent);
        if (lv->active && reaches && holds_point(lv, (scarp_vec2){eye_m.x, eye_m.z})) {
            break;
        }
    }
    if (index == map->level_count) {
        return NAN;
    }
    const level *lv = &map->levels[index];
    double step_m = reach_m / CLEARANCE_STEPS;
    const relief *ground = &heights->reliefs[index];
    scarp_area all = level_area_m(lv, lv->extent);
    double nearest_m2 = INFINITY;
    for (int z = -CLEARANCE_STEPS; z <= CLEARANCE_STEPS; z++) {
        for (int x = -CLEARANCE_STEPS; x <= CLEARANCE_STEPS; x++) {
            scarp_vec2 at_m = {fmin(fmax(eye_m.x + x * step_m, all.min.x), all.max.x),
                               fmin(fmax(eye_m.z + z * step_m, all.min.z), all.max.z)};
            scarp_texel texel = nearest_in(lv->valid, level_texel_at(lv, at_m));
            float height_m = relief_at(ground, texel.x, texel.z)->height_m;
            // Where there is no data, the samples may have missed a small island.
            double below_m = fmax(eye_m.y - (isnan(height_m) ? ground->max_m : height_m), 0);
            scarp_vec3 to_m = {at_m.x - eye_m.x, below_m * view->exaggeration, at_m.z - eye_m.z};
            nearest_m2 = fmin(nearest_m2, to_m.x * to_m.x + to_m.y * to_m.y + to_m.z * to_m.z);
        }
    }
    return sqrt(nearest_m2);
}

void level_mapping(const level *lv, scarp_vec3 eye_m, float out[4]) {
    double size = lv->bounds.size_texels;
    out[0] = (float)(1 / (lv->spacing_m.x * size));
    out[1] = (float)(1 / (lv->spacing_m.z * size));
    out[2] = (float)(remainder((eye_m.x - lv->origin_m.x) / lv->spacing_m.x + 0.5, size) / size);
    out[3] = (float)(remainder((eye_m.z - lv->origin_m.z) / lv->spacing_m.z + 0.5, size) / size);
}
