#include "dataset/features/feature_builder.h"

#include "base/angles.h"
#include "base/box.h"

#include <stdlib.h>
#include <string.h>

enum { ITEM_LIMIT = 1 << 21 };

/// Some tiles class a river's banks as a lake. Water that is this long and narrow is not level.
#define RIVER_PERIMETER_M 500.0
#define RIVER_WIDTH_M 22.0

struct feature_draft {
    scarp_feature_kind kind;
    int first_vertex, vertex_count, name;
    float size_m;
};

/// Makes room for one more. The capacity doubles, so the count alone tells it.
static void *grow(feature_builder *self, void *items, int count, size_t item_bytes) {
    if (count >= 64 ? (count & (count - 1)) != 0 : items != NULL) {
        return items;
    }
    void *grown = count < ITEM_LIMIT
                      ? realloc(items, (size_t)max_i64(2 * (int64_t)count, 64) * item_bytes)
                      : NULL;
    self->lacks_memory |= !grown;
    return grown ? grown : items;
}

static scarp_vec2 origin_m(const feature_builder *self) {
    return self->frame->to_metres(self->frame->user, (scarp_vec2){0.5, 0.5});
}

/// Vertices are in the tile's own units until their part ends.
void feature_builder_add(feature_builder *self, scarp_vec2 in_tile) {
    vector_tile *tile = &self->tile;
    tile->vertices = grow(self, tile->vertices, self->vertex_count, sizeof *tile->vertices);
    if (!self->lacks_memory) {
        tile->vertices[self->vertex_count++] = (scarp_feature_vertex){
            (float)clamp(in_tile.x, -4, 5), (float)clamp(in_tile.z, -4, 5), self->height_m,
            .in_margin = fmin(in_tile.x, in_tile.z) <= 0 || fmax(in_tile.x, in_tile.z) >= 1};
    }
}

static void add_draft(feature_builder *self, scarp_feature_kind kind, int count) {
    vector_tile *tile = &self->tile;
    bool is_named = self->row->geometry == GEOMETRY_POINT;
    self->drafts = grow(self, self->drafts, self->draft_count, sizeof *self->drafts);
    tile->names = grow(self, tile->names, self->name_count, sizeof *tile->names);
    if (!self->lacks_memory) {
        memcpy(tile->names[self->name_count], self->name, sizeof self->name);
        self->drafts[self->draft_count++] = (feature_draft){
            kind, self->part_start, count, is_named ? self->name_count++ : -1, self->size_m};
    }
}

/// Returns the number of its vertices that are kept.
static int end_ring(feature_builder *self, scarp_feature_vertex *ring, int count) {
    double area_m2 = 0;
    double perimeter_m = 0;
    for (const scarp_feature_vertex *to = ring + 1; to < ring + count; to++) {
        area_m2 += ((double)to[-1].x_m * to->z_m - (double)to[-1].z_m * to->x_m) / 2;
        perimeter_m += hypotf(to->x_m - to[-1].x_m, to->z_m - to[-1].z_m);
    }
    if (area_m2 == 0) {
        return 0;
    }
    // Version 1 of the format lets an outline run either way.
    self->first_turn = self->first_turn == 0 ? area_m2 : self->first_turn;
    for (int i = 0; i < count / 2 && self->first_turn < 0; i++) {
        scarp_feature_vertex kept = ring[i];
        ring[i] = ring[count - 1 - i];
        ring[count - 1 - i] = kept;
    }
    if (area_m2 * self->first_turn < 0) {
        self->drafts[self->draft_count - 1].vertex_count += count;
    } else {
        bool is_river = self->row->kind == SCARP_FEATURE_LAKE && perimeter_m > RIVER_PERIMETER_M &&
                        2 * fabs(area_m2) < RIVER_WIDTH_M * perimeter_m;
        add_draft(self, is_river ? SCARP_FEATURE_RIVER : self->row->kind, count);
    }
    return count;
}

void feature_builder_end_part(feature_builder *self) {
    int count = self->vertex_count - self->part_start;
    if (count == 0 || self->lacks_memory) {
        return;
    }
    scarp_feature_vertex *part = self->tile.vertices + self->part_start;
    if (self->row->geometry == GEOMETRY_POINT) { // A lake's name may lie along a line.
        *part = part[count / 2];
        count = self->name[0] && !part->in_margin;
    }
    scarp_vec2 from_m = origin_m(self);
    for (scarp_feature_vertex *each = part; each < part + count; each++) {
        scarp_vec2 at_m =
            self->frame->to_metres(self->frame->user, (scarp_vec2){each->x_m, each->z_m});
        each->x_m = (float)(at_m.x - from_m.x);
        each->z_m = (float)(at_m.z - from_m.z);
    }
    if (self->row->geometry == GEOMETRY_AREA) {
        count = end_ring(self, part, count);
    } else if (count > 0) {
        add_draft(self, self->row->kind, count);
    }
    part->starts = true;
    self->part_start = self->vertex_count = self->part_start + count;
}

static scarp_feature complete(const feature_builder *self, int index, scarp_vec2 from_m) {
    const feature_draft *draft = &self->drafts[index];
    scarp_feature made = {self->frame->name * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)index,
                          from_m,
                          NO_AREA,
                          self->tile.vertices + draft->first_vertex,
                          draft->vertex_count,
                          draft->size_m,
                          draft->name < 0 ? NULL : self->tile.names[draft->name]};
    for (int i = 0; i < made.vertex_count; i++) {
        scarp_vec2 at_m = {from_m.x + made.vertices[i].x_m, from_m.z + made.vertices[i].z_m};
        made.area_m = area_enclose(made.area_m, (scarp_area){at_m, at_m});
    }
    return made;
}

bool feature_builder_finish(feature_builder *self, vector_tile *tile) {
    *tile = self->tile;
    tile->features = self->lacks_memory
                         ? NULL
                         : malloc(((size_t)self->draft_count + 1) * sizeof *tile->features);
    scarp_vec2 from_m = origin_m(self);
    for (int kind = 0; kind < SCARP_FEATURE_KINDS && tile->features; kind++) {
        tile->first[kind + 1] = tile->first[kind];
        for (int i = 0; i < self->draft_count; i++) {
            if ((int)self->drafts[i].kind == kind) {
                tile->features[tile->first[kind + 1]++] = complete(self, i, from_m);
            }
        }
    }
    free(self->drafts);
    return tile->features;
}
