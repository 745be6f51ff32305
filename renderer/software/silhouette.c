#include "software/silhouette.h"

#include <stdlib.h>

/// How far behind an edge ground still looks alike, as a multiple of its distance.
#define BACKDROP_DISTANCE 1.3F

// Returns `memory` with room for `count` items, or NULL, having freed it.
static void *with_room(void *memory, size_t *room, size_t count, size_t item_bytes) {
    if (memory && count <= *room) {
        return memory;
    }
    *room = 2 * count + 1024;
    void *larger = realloc(memory, *room * item_bytes);
    if (!larger) {
        free(memory);
    }
    return larger;
}

// Each triangle that faces the eye adds its next corner to a vertex's sum, and takes away the one
// before, and likewise their squares. Only the vertex's neighbours along the outline do not cancel.
static void mark_outline(silhouette *outline, const roam_triangles *mesh, uint32_t triangle_count,
                         const curvature *curve) {
    memset(outline->sums, 0, mesh->vertex_count * sizeof *outline->sums);
    for (uint32_t i = 0; i < triangle_count; i++) {
        const uint32_t *corners = mesh->corners[i];
        vec3 room_m[3];
        const float *a = curvature_drawn(curve, mesh->vertices[corners[0]], room_m[0]);
        const float *b = curvature_drawn(curve, mesh->vertices[corners[1]], room_m[1]);
        const float *c = curvature_drawn(curve, mesh->vertices[corners[2]], room_m[2]);
        vec3 normal;
        glm_vec3_cross((vec3){b[0] - a[0], b[1] - a[1], b[2] - a[2]},
                       (vec3){c[0] - a[0], c[1] - a[1], c[2] - a[2]}, normal);
        uint32_t faces = normal[0] * a[0] + normal[1] * a[1] + normal[2] * a[2] < 0;
        outline->faces_eye[i] = (uint8_t)faces;
        for (int j = 0; j < 3; j++) {
            uint32_t next = corners[(j + 1) % 3];
            uint32_t before = corners[(j + 2) % 3];
            outline->sums[corners[j]][0] += faces * (next - before);
            outline->sums[corners[j]][1] += faces * (next * next - before * before);
        }
    }
}

// Where the outline passes a vertex twice its sums tell nothing, so it is enough that one end
// agrees.
static bool is_on_outline(const silhouette *outline, uint32_t from, uint32_t to) {
    const uint32_t *start = outline->sums[from];
    const uint32_t *end = outline->sums[to];
    return start[0] != 0 && end[0] != 0 &&
           (start[1] == start[0] * (2 * to - start[0]) || end[1] == end[0] * (2 * from + end[0]));
}

// Writes the strip above an edge, unless its triangle lies above it. Returns the vertices written.
static uint32_t add_strip(float (*out)[4], const float *ends[2], const projection *view) {
    vec3 shown[2];
    for (int i = 0; i < 2; i++) {
        curvature_to_drawn(&view->curve, ends[i], shown[i]);
        shown[i][1] *= view->exaggeration;
    }
    vec3 outward;
    glm_vec3_cross(shown[0], shown[1], outward);
    if (!(outward[1] > 0)) {
        return 0;
    }
    glm_vec3_normalize(outward);
    outward[1] /= view->exaggeration;
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    for (int i = 0; i < 6; i++) {
        int end = corners[i][0];
        float is_outer = (float)corners[i][1];
        float depth_m = glm_vec3_dot(shown[end], (float *)view->ahead);
        for (int axis = 0; axis < 3; axis++) {
            out[i][axis] = ends[end][axis] + outward[axis] * is_outer * depth_m / view->focal_px;
        }
        out[i][3] = 1 - is_outer;
    }
    return 6;
}

// Whether more ground shows just behind an edge. That looks alike, so the edge needs no strip.
static bool has_ground_behind(const float *ends[2], const level *lv, const projection *view) {
    vec3 at_m;
    glm_vec3_add((float *)ends[0], (float *)ends[1], at_m);
    glm_vec3_scale(at_m, 0.5F * BACKDROP_DISTANCE, at_m);
    // Over a round world, a straight ray curves upward on the map.
    at_m[1] += view->curve.terms.drop_per_m * (at_m[0] * at_m[0] + at_m[2] * at_m[2]) *
               (1 - 1 / BACKDROP_DISTANCE);
    scarp_vec3 eye_m = view->eye_m;
    double ground_m =
        level_surface_at(lv, (scarp_vec2){eye_m.x + at_m[0], eye_m.z + at_m[2]}).height_m;
    // The mesh there may be lower by its error.
    return (ground_m - eye_m.y - at_m[1]) * view->exaggeration * view->focal_px >
           1.5F * view->error_px * glm_vec3_norm(at_m);
}

static bool trace_triangle(silhouette *outline, const roam_triangles *mesh, const level *behind,
                           const projection *view, const uint32_t corners[3], uint32_t *count) {
    for (int i = 0; i < 3; i++) {
        uint32_t from = corners[i];
        uint32_t to = corners[(i + 1) % 3];
        const float *ends[2] = {mesh->vertices[from], mesh->vertices[to]};
        if (is_on_outline(outline, from, to) && !has_ground_behind(ends, behind, view)) {
            outline->vertices = with_room(outline->vertices, &outline->vertex_room, *count + 6,
                                          sizeof *outline->vertices);
            if (!outline->vertices) {
                return false;
            }
            *count += add_strip(outline->vertices + *count, ends, view);
        }
    }
    return true;
}

bool silhouette_trace(silhouette *outline, const roam_triangles *mesh,
                      const mesh_selection *selection, const clipmap *heights,
                      const projection *view) {
    uint32_t triangle_count = (uint32_t)selection->triangle_count;
    outline->sums =
        with_room(outline->sums, &outline->sum_room, mesh->vertex_count, sizeof *outline->sums);
    outline->faces_eye = with_room(outline->faces_eye, &outline->face_room, triangle_count, 1);
    if (!outline->sums || !outline->faces_eye) {
        return false;
    }
    mark_outline(outline, mesh, triangle_count, &view->curve);
    uint32_t count = 0;
    for (int i = 0; i < selection->batch_count; i++) {
        const batch *part = &selection->batches[i];
        int index = part->heights.range.index;
        const level *behind = &heights->levels[index + (index < clipmap_coarsest(heights))];
        outline->first_vertex[i] = count;
        for (uint32_t j = part->first; j < part->first + part->count; j++) {
            if (outline->faces_eye[j] &&
                !trace_triangle(outline, mesh, behind, view, mesh->corners[j], &count)) {
                return false;
            }
        }
    }
    outline->first_vertex[selection->batch_count] = count;
    return true;
}

void silhouette_free(silhouette *outline) {
    free(outline->vertices);
    free(outline->sums);
    free(outline->faces_eye);
}
