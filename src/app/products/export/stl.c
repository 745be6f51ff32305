// Binary STL.
#include "app/products/export/mesh_formats.h"

#include <cglm/vec3.h>
#include <string.h>

static bool has_data(const height_grid *field, scarp_texel sample) {
    return !isnan(height_grid_at(field, sample));
}

/// Whether the triangles around a sample make more than one fan. Only those that the cells'
/// diagonals meet at have enough triangles for that.
static bool is_pinch(const height_grid *field, scarp_texel at) {
    static const scarp_texel RING[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                       {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    if ((at.x + at.z) % 2 || !has_data(field, at)) {
        return false;
    }
    bool held[8];
    for (int i = 0; i < 8; i++) {
        held[i] = has_data(field, (scarp_texel){at.x + RING[i].x, at.z + RING[i].z});
    }
    int fans = 0;
    for (int i = 0; i < 8; i++) {
        fans += !held[i] && held[(i + 1) % 8] && held[(i + 2) % 8];
    }
    return fans > 1;
}

void stl_remove_pinches(height_grid *field) {
    scarp_box box = field->box;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        bool removed = false;
        for (scarp_texel at = {box.min.x, z}; at.x < box.max.x; at.x++) {
            if (is_pinch(field, at)) {
                field->heights_m[height_grid_index(field, at)] = NAN;
                removed = true;
            }
        }
        z -= removed ? 2 : 0; // That may have made a pinch in the row before.
    }
}

typedef struct solid {
    FILE *file; ///< NULL while the facets are only counted.
    const terrain_piece *piece;
    double floor_m;
    uint32_t facet_count;
} solid;

/// Bit i of `on_floor` puts corner i on the base.
static void put_facet(solid *self, const scarp_texel corners[3], unsigned on_floor) {
    self->facet_count++;
    if (!self->file) {
        return;
    }
    const terrain_piece *piece = self->piece;
    const height_grid *field = piece->surface.field;
    vec3 facet[4]; // The normal, and the corners.
    double scale = piece->mm_per_m > 0 ? piece->mm_per_m : 1;
    for (int i = 0; i < 3; i++) {
        double rise_m = on_floor >> i & 1 ? 0 : height_grid_at(field, corners[i]) - self->floor_m;
        facet[i + 1][0] =
            (float)((double)(corners[i].x - field->box.min.x) * field->spacing_m.x * scale);
        facet[i + 1][1] =
            (float)((double)(field->box.max.z - 1 - corners[i].z) * field->spacing_m.z * scale);
        facet[i + 1][2] = (float)(rise_m * piece->exaggeration * scale);
    }
    vec3 sides[2];
    glm_vec3_sub(facet[2], facet[1], sides[0]);
    glm_vec3_sub(facet[3], facet[1], sides[1]);
    glm_vec3_crossn(sides[0], sides[1], facet[0]);
    uint8_t record[sizeof facet + 2] = {0};
    memcpy(record, facet, sizeof facet);
    fwrite(record, sizeof record, 1, self->file);
}

/// Whether there is no triangle to the right of an edge. On the outline, edges span one cell.
static bool is_outline(const height_grid *field, scarp_texel from, scarp_texel to) {
    scarp_texel way = {to.x - from.x, to.z - from.z};
    scarp_texel right = {-way.z, way.x};
    if (llabs(way.x) > 1 || llabs(way.z) > 1) {
        return false;
    }
    if (way.x && way.z) {
        return !has_data(
            field, (scarp_texel){from.x + (way.x + right.x) / 2, from.z + (way.z + right.z) / 2});
    }
    scarp_texel right_angle = (from.x + from.z) % 2 ? from : to;
    return !has_data(field, (scarp_texel){right_angle.x + right.x, right_angle.z + right.z});
}

static void put_top_and_walls(void *user, const scarp_texel corners[3]) {
    solid *self = user;
    put_facet(self, corners, 0);
    for (int i = 0; i < 3; i++) {
        scarp_texel from = corners[i];
        scarp_texel to = corners[(i + 1) % 3];
        if (is_outline(self->piece->surface.field, from, to)) {
            put_facet(self, (scarp_texel[]){from, to, from}, 1 | 2);
            put_facet(self, (scarp_texel[]){to, to, from}, 1);
        }
    }
}

static void put_base(void *user, const scarp_texel corners[3]) {
    put_facet(user, (scarp_texel[]){corners[2], corners[1], corners[0]}, 1 | 2 | 4);
}

static void put_solid(solid *self, const rtin *base) {
    rtin_visit(&self->piece->surface, put_top_and_walls, self);
    rtin_visit(base, put_base, self);
}

bool stl_write(FILE *file, const terrain_piece *piece, double floor_m) {
    rtin base; // With no limit on the error, only the outline is kept.
    if (!rtin_build(&base, piece->surface.field, INFINITY)) {
        return false;
    }
    solid self = {NULL, piece, floor_m, 0};
    put_solid(&self, &base);
    fprintf(file, "Terrain from Scarp, in %-57s", piece->mm_per_m > 0 ? "millimetres" : "metres");
    fwrite(&self.facet_count, 4, 1, file);
    self.file = file;
    put_solid(&self, &base);
    rtin_free(&base);
    return true;
}
