#include "gl/layer.h"

#include "base/status.h"

static scarp_status allocate(void *user, int index, scarp_error *error) {
    layer *self = user;
    level *lv = &self->map.levels[index];
    int size_texels = lv->bounds.size_texels;
    uploader_remove_texture(self->uploads, &self->textures[index]);
    if (self->mesh && !self->mesh->ops->allocate(self->mesh, index, lv)) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for a level of %d texels a side",
                    size_texels);
    }
    return size_texels == 0
               ? SCARP_OK
               : uploader_add_texture(self->uploads, &self->textures[index], size_texels,
                                      self->mesh ? TEXEL_R32F : TEXEL_RGBA8, error);
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    layer *self = user;
    level *lv = &self->map.levels[index];
    uploader_write(self->uploads, &self->textures[index], region.texture, texels);
    if (self->mesh) {
        height_grid_write(&lv->heights, region.texture, texels);
        self->mesh->ops->heights_written(self->mesh, index, lv, region.world);
    }
}

static void read_level(void *user, int index, void *texels) {
    layer *self = user;
    self->flushed_bytes += uploader_end(self->uploads);
    wrap_texture_read(&self->textures[index], texels);
    uploader_begin(self->uploads);
}

static void *acquire(void *uploads, size_t bytes) {
    return uploader_acquire(uploads, bytes);
}

static void release(void *uploads, const void *memory) {
    uploader_release(uploads, memory);
}

scarp_status layer_init(layer *self, const scarp_source *source, const scarp_renderer_desc *desc,
                        scarp_error *error) {
    stream_desc stream = {source, self->mesh != NULL, desc->worker_count,
                          .piece_texels = (int64_t)(desc->upload_budget_bytes / TEXEL_BYTES),
                          .lender = {acquire, release, self->uploads}};
    return clipmap_init(&self->map, stream,
                        (clipmap_sink){allocate, write_region, read_level, self}, error);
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
