#include "app/products/export/rtin.h"

#include <stdlib.h>

/// Samples outside the field count as split, so that no triangle straddles its edge.
static bool is_split(const rtin *mesh, scarp_texel sample) {
    return !box_holds(mesh->field->box, sample.x, sample.z) ||
           mesh->is_split[height_grid_index(mesh->field, sample)];
}

/// Whether two triangles can stand for all of the samples under them. Their shared hypotenuse ends
/// at `middle` plus and minus `along`, and their right angles lie as far to each side.
static bool diamond_fits(const height_grid *field, scarp_texel middle, scarp_texel along,
                         double max_error_m) {
    scarp_texel across = {-along.z, along.x};
    double corners_m[4];
    int voids = 0;
    for (int i = 0; i < 4; i++) {
        scarp_texel way = i < 2 ? along : across;
        int64_t sign = i % 2 ? 1 : -1;
        corners_m[i] =
            height_grid_at(field, (scarp_texel){middle.x + sign * way.x, middle.z + sign * way.z});
        voids += isnan(corners_m[i]) != 0;
    }
    if (voids % 4 != 0) {
        return false;
    }
    double middle_m = (corners_m[0] + corners_m[1]) / 2;
    int64_t square = along.x * along.x + along.z * along.z;
    int64_t reach = max_i64(llabs(along.x), llabs(along.z));
    for (int64_t z = -reach; z <= reach; z++) {
        int64_t half_row = along.x && along.z ? reach : reach - llabs(z);
        for (int64_t x = -half_row; x <= half_row; x++) {
            int64_t s = x * along.x + z * along.z;
            int64_t t = x * across.x + z * across.z;
            double plane_m = middle_m + ((double)s * (corners_m[1] - middle_m) +
                                         (double)llabs(t) * (corners_m[2 + (t > 0)] - middle_m)) /
                                            (double)square;
            float height_m = height_grid_at(field, (scarp_texel){middle.x + x, middle.z + z});
            if (voids ? !isnan(height_m) : !(fabs(height_m - plane_m) <= max_error_m)) {
                return false;
            }
        }
    }
    return true;
}

/// A diamond is split if any of the four in it is, which keeps the mesh free of cracks.
static bool needs_split(const rtin *mesh, scarp_texel middle, scarp_texel along,
                        double max_error_m) {
    scarp_texel child = {(along.x - along.z) / 2, (along.x + along.z) / 2};
    for (int i = 0; i < 4 && (child.x || child.z); i++) {
        if (is_split(mesh, (scarp_texel){middle.x + child.x, middle.z + child.z})) {
            return true;
        }
        child = (scarp_texel){-child.z, child.x};
    }
    return !diamond_fits(mesh->field, middle, along, max_error_m);
}

/// Decides on the diamonds of one size: those on the sides of squares `2 * half` wide, or those on
/// their diagonals.
static void split_level(rtin *mesh, int64_t half, bool diagonal, double max_error_m) {
    scarp_box box = mesh->field->box;
    for (int64_t row = 0; mesh->origin.z + row * half < box.max.z; row++) {
        int64_t col = diagonal ? 1 : (row + 1) % 2;
        for (; (!diagonal || row % 2) && mesh->origin.x + col * half < box.max.x; col += 2) {
            scarp_texel middle = {mesh->origin.x + col * half, mesh->origin.z + row * half};
            scarp_texel along = diagonal
                                    ? (scarp_texel){half, (col / 2 + row / 2) % 2 ? -half : half}
                                    : (scarp_texel){col % 2 * half, row % 2 * half};
            if (middle.x >= box.min.x) {
                mesh->is_split[height_grid_index(mesh->field, middle)] =
                    needs_split(mesh, middle, along, max_error_m);
            }
        }
    }
}

bool rtin_build(rtin *mesh, const height_grid *field, double max_error_m) {
    scarp_box box = field->box;
    *mesh = (rtin){.field = field,
                   .origin = {box.min.x - floor_mod(box.min.x + box.min.z, 2), box.min.z},
                   .side = 1,
                   .is_split = calloc((size_t)(box_width(box) * box_height(box)), sizeof(bool))};
    while (mesh->is_split &&
           mesh->side + 1 < max_i64(box.max.x - mesh->origin.x, box.max.z - mesh->origin.z)) {
        split_level(mesh, mesh->side, false, max_error_m);
        split_level(mesh, mesh->side, true, max_error_m);
        mesh->side *= 2;
    }
    return mesh->is_split;
}

void rtin_free(rtin *mesh) {
    free(mesh->is_split);
    *mesh = (rtin){0};
}

typedef struct traversal {
    const rtin *mesh;
    rtin_visitor *visit;
    void *user;
} traversal;

/// The hypotenuse runs from `a` to `b`.
static int64_t visit_triangle(const traversal *walk, scarp_texel a, scarp_texel b,
                              scarp_texel apex) {
    const height_grid *field = walk->mesh->field;
    if (min_i64(min_i64(a.x, b.x), apex.x) >= field->box.max.x - 1 ||
        min_i64(min_i64(a.z, b.z), apex.z) >= field->box.max.z - 1) {
        return 0;
    }
    scarp_texel middle = {(a.x + b.x) / 2, (a.z + b.z) / 2};
    if ((a.x + b.x) % 2 == 0 && is_split(walk->mesh, middle)) {
        int64_t count = visit_triangle(walk, apex, a, middle);
        return count + visit_triangle(walk, b, apex, middle);
    }
    if (isnan(height_grid_at(field, a)) || isnan(height_grid_at(field, b)) ||
        isnan(height_grid_at(field, apex))) {
        return 0;
    }
    if (walk->visit) {
        walk->visit(walk->user, (scarp_texel[]){a, b, apex});
    }
    return 1;
}

int64_t rtin_visit(const rtin *mesh, rtin_visitor *visit, void *user) {
    traversal walk = {mesh, visit, user};
    scarp_texel first = mesh->origin;
    scarp_texel last = {first.x + mesh->side, first.z + mesh->side};
    int64_t count = visit_triangle(&walk, first, last, (scarp_texel){last.x, first.z});
    return count + visit_triangle(&walk, last, first, (scarp_texel){first.x, last.z});
}
