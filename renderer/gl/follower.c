#include "gl/follower.h"

#include "base/cover_source.h"

static const level *leader_of(const clipmap *heights, const level *lv) {
    return &heights->levels[lv->number - heights->source.finest_level];
}

scarp_box follower_box(const level *lv, scarp_area area_m) {
    return box_grow((scarp_box){level_texel_at(lv, area_m.min), level_texel_at(lv, area_m.max)},
                    (int64_t)EDGE_RANGE_TEXELS + 2);
}

void follower_select_levels(layer *self, const clipmap *heights, scarp_area area_m) {
    for (level *lv = self->map.levels; lv < self->map.levels + self->map.level_count; lv++) {
        const level *leader = leader_of(heights, lv);
        scarp_texel centre = level_texel_at(lv, leader->wanted.centre_m);
        scarp_box near = box_grow((scarp_box){centre, centre}, leader->wanted.size_texels);
        lv->wanted = leader->wanted;
        lv->is_unpadded = leader->is_unpadded;
        lv->active = leader->active && !box_is_empty(box_intersect(near, follower_box(lv, area_m)));
    }
}

GLuint follower_texture(const layer *self, const clipmap *heights, int index, scarp_vec3 eye_m,
                        float mapping[4]) {
    index = (int)max_i64(heights->levels[index].number - self->map.source.finest_level, 0);
    for (; index < self->map.level_count; index++) {
        const level *lv = &self->map.levels[index];
        const level *leader = leader_of(heights, lv);
        int64_t slack = (int64_t)(LEVEL_SLACK * leader->bounds.size_texels);
        scarp_box drawn =
            box_intersect(box_grow(scarp_bounds_window(&leader->bounds), -slack), leader->valid);
        if (level_is_drawable(lv) && box_equals(box_intersect(drawn, lv->valid), drawn)) {
            level_mapping(lv, eye_m, mapping);
            return self->textures[index].name;
        }
    }
    return 0;
}
