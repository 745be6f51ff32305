#include "gl/cover_layer.h"

#include "gl/driver.h"

scarp_status cover_layer_init(cover_layer *self, const scarp_renderer_desc *desc, uploader *uploads,
                              scarp_error *error) {
    self->source = desc->heights->cover;
    self->streaming = *desc;
    self->control.uploads = uploads;
    return paint_textures_init(&self->paints, desc->paints, desc->paint_count, error);
}

void cover_layer_free(cover_layer *self) {
    layer_free(&self->control);
    paint_textures_free(&self->paints);
    glDeleteTextures(1, &self->blank);
    for (int i = 0; i < LAKE_LIMIT && self->lakes[i].mask; i++) {
        glDeleteTextures(1, &self->lakes[i].mask);
    }
}

/// Makes the texture if it is 0.
static void upload_square(GLuint *texture, GLenum format, int size, const uint8_t *texels) {
    if (!*texture) {
        glGenTextures(1, texture);
    }
    glBindTexture(GL_TEXTURE_2D, *texture);
    driver_reset_unpack(4);
    glTexImage2D(GL_TEXTURE_2D, 0, format == GL_RED ? GL_R8 : GL_RGBA8, size, size, 0, format,
                 GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void refresh_lakes(cover_layer *self, scarp_area changed_m) {
    const scarp_cover_source *source = self->source;
    lake_bounds listed[LAKE_LIMIT];
    int had = self->lake_count;
    self->lake_count = source->list_lakes(source->control.user, listed);
    for (int i = 0; i < self->lake_count; i++) {
        lake_texture *own = &self->lakes[i];
        if (i >= had || areas_touch(listed[i].area_m, changed_m)) {
            uint8_t mask[LAKE_MASK_SIZE * LAKE_MASK_SIZE];
            source->fill_lake(source->control.user, &listed[i], mask);
            upload_square(&own->mask, GL_RED, LAKE_MASK_SIZE, mask);
            own->bounds = listed[i];
        }
    }
}

static scarp_status start(cover_layer *self, scarp_error *error) {
    upload_square(&self->blank, GL_RGBA, 1, (uint8_t[4]){0});
    paint_textures_complete(&self->paints);
    return layer_init(&self->control, &self->source->control, &self->streaming, error);
}

scarp_status cover_layer_refresh(cover_layer *self, scarp_error *error) {
    const scarp_source *control = self->source ? &self->source->control : NULL;
    scarp_area changed_m;
    if (control && !self->has_listed) { // Some lakes come with the ground, and not from an edit.
        self->has_listed = true;
        refresh_lakes(self, (scarp_area){0});
    }
    if (!control || !control->changed(control->user, &self->revision, &changed_m)) {
        return SCARP_OK;
    }
    bool is_used = cover_layer_is_used(self);
    self->edited.area_m = area_enclose(is_used ? self->edited.area_m : NO_AREA, changed_m);
    self->has_holes = self->source->find_holes(control->user, &self->holes.area_m);
    refresh_lakes(self, changed_m);
    return is_used ? SCARP_OK : start(self, error);
}

/// The most that the ground in an area is above or below the eye, judged from a few texels.
static double height_apart_m(const clipmap *heights, scarp_area area_m, double eye_m) {
    enum { MOST_TEXELS = 1024 };
    for (const level *lv = heights->levels; lv < heights->levels + heights->level_count; lv++) {
        scarp_box box = box_intersect(follower_box(lv, area_m), lv->extent);
        if (lv->active && box_equals(box_intersect(box, lv->valid), box) &&
            box_area(box) <= MOST_TEXELS) {
            double most_m = 0;
            for (int64_t z = box.min.z; z < box.max.z; z++) {
                for (int64_t x = box.min.x; x < box.max.x; x++) {
                    most_m = fmax(most_m, fabs(*toroidal_grid_at(&lv->heights, x, z) - eye_m));
                }
            }
            return most_m + lv->error_m;
        }
    }
    return INFINITY;
}

static void measure(cover_bounds *own, const clipmap *heights, const projection *view) {
    scarp_vec3 eye_m = view->eye_m;
    scarp_vec2 before_m = {own->area_m.min.x - eye_m.x, own->area_m.min.z - eye_m.z};
    scarp_vec2 after_m = {eye_m.x - own->area_m.max.x, eye_m.z - own->area_m.max.z};
    own->near_m = hypot(fmax(fmax(before_m.x, after_m.x), 0), fmax(fmax(before_m.z, after_m.z), 0));
    own->far_m = hypot(hypot(fmin(before_m.x, after_m.x), fmin(before_m.z, after_m.z)),
                       height_apart_m(heights, own->area_m, eye_m.y) * view->exaggeration);
}

void cover_layer_measure(cover_layer *self, const clipmap *heights, const projection *view) {
    measure(&self->edited, heights, view);
    if (self->has_holes) {
        measure(&self->holes, heights, view);
    }
}

unsigned cover_layer_features(const cover_layer *self, double near_m, double far_m) {
    bool has_cover =
        cover_layer_is_used(self) && near_m <= self->edited.far_m && far_m >= self->edited.near_m;
    bool has_holes = self->has_holes && near_m <= self->holes.far_m && far_m >= self->holes.near_m;
    return has_holes ? WITH_COVER | WITH_HOLES : has_cover ? WITH_COVER : 0;
}

scarp_box cover_layer_box(const cover_layer *self, int index) {
    return follower_box(&self->control.map.levels[index], self->edited.area_m);
}

void cover_layer_bind(const cover_layer *self, const clipmap *heights, lod_stage levels,
                      scarp_vec3 eye_m, gl_state *gl, struct batch_block *block) {
    for (int next = 0; next < 2; next++) {
        GLuint texture =
            follower_texture(&self->control, heights, levels.range.index + (next && levels.blends),
                             eye_m, block->u_control_mappings[next]);
        bind_texture(gl, next ? UNIT_NEXT_CONTROL : UNIT_CONTROL, texture ? texture : self->blank);
    }

    paint_textures_bind(&self->paints, eye_m, gl);
}
