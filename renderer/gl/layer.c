#include "gl/layer.h"

#include "base/status.h"

/// Copies a level's valid texels from its former texture, cut at the seams of both.
static void carry_over(layer *self, int index, const wrap_texture *former) {
    const level *lv = &self->map.levels[index];
    int half = former->size_texels / 2;
    scarp_bounds before = {.size_texels = former->size_texels,
                           .centre = {lv->valid.min.x + half, lv->valid.min.z + half}};
    scarp_regions from = scarp_bounds_wrap(&before, lv->valid);
    for (const scarp_region *part = from.regions; part < from.regions + from.count; part++) {
        scarp_regions to = scarp_bounds_wrap(&lv->bounds, part->world);
        for (const scarp_region *each = to.regions; each < to.regions + to.count; each++) {
            scarp_texel at = {floor_mod(each->world.min.x, former->size_texels),
                              floor_mod(each->world.min.z, former->size_texels)};
            uploader_copy(self->uploads, former, at, &self->textures[index], each->texture);
        }
    }
}

static scarp_status allocate(void *user, int index, scarp_error *error) {
    layer *self = user;
    level *lv = &self->map.levels[index];
    int size_texels = lv->bounds.size_texels;
    wrap_texture former = self->textures[index];
    self->textures[index] = (wrap_texture){0};
    scarp_status status = SCARP_OK;
    if (self->mesh && !self->mesh->ops->allocate(self->mesh, index, lv)) {
        status = fail(error, SCARP_NO_MEMORY, "not enough memory for a level of %d texels a side",
                      size_texels);
    } else if (size_texels > 0) {
        status = uploader_add_texture(self->uploads, &self->textures[index], size_texels,
                                      self->has_floats ? TEXEL_R32F : TEXEL_RGBA8, error);
    }
    if (status == SCARP_OK && !self->mesh && !box_is_empty(lv->valid)) {
        carry_over(self, index, &former);
    }
    uploader_remove_texture(self->uploads, &former);
    return status;
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    layer *self = user;
    level *lv = &self->map.levels[index];
    uploader_write(self->uploads, &self->textures[index], region.texture, texels);
    if (self->mesh) {
        toroidal_grid_write(&lv->heights, region.texture, texels);
        self->mesh->ops->heights_written(self->mesh, index, lv, region.world);
    }
}

static void *acquire(void *uploads, size_t bytes) {
    return uploader_acquire(uploads, bytes);
}

static void release(void *uploads, const void *memory) {
    uploader_release(uploads, memory);
}

scarp_status layer_init(layer *self, const scarp_source *source, const scarp_renderer_desc *desc,
                        scarp_error *error) {
    stream_desc stream = {source, self->has_floats, self->jobs,
                          .piece_texels = (int64_t)(desc->upload_budget_bytes / TEXEL_BYTES),
                          .lender = {acquire, release, self->uploads}};
    return clipmap_init(&self->map, stream, (clipmap_sink){allocate, write_region, self}, error);
}

void layer_free(layer *self) {
    clipmap_free(&self->map);
    for (int i = 0; i < self->map.level_count; i++) {
        uploader_remove_texture(self->uploads, &self->textures[i]);
    }
    if (self->mesh) {
        self->mesh->ops->destroy(self->mesh);
    }
}

void level_mapping(const level *lv, scarp_vec3 eye_m, float out[4]) {
    double size = lv->bounds.size_texels;
    out[0] = (float)(1 / (lv->spacing_m.x * size));
    out[1] = (float)(1 / (lv->spacing_m.z * size));
    out[2] = (float)(remainder((eye_m.x - lv->origin_m.x) / lv->spacing_m.x + 0.5, size) / size);
    out[3] = (float)(remainder((eye_m.z - lv->origin_m.z) / lv->spacing_m.z + 0.5, size) / size);
}
