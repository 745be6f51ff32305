#include "app/common/scene/track_lines.h"

#include "app/common/scene/screen_point.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_BITS = 16, CACHE_SIZE = 1 << CACHE_BITS, MOST_PIECES = 1 << 18 };

/// Each cached height is read again within this many frames, to follow edits and late ground.
enum { REFRESH_FRAMES = 64 };

/// In units of `picture_unit_px`.
static const double WIDTH = 3.5;
static const double CASING_WIDTH = 6;
static const double LONGEST_PIECE = 4;

static const double SHORTEST_PIECE_M = 0.25;
static const double TREE_HEIGHT_M = 30;
static const colour CASING = 0x2a0614d0U;

typedef struct cached_height {
    scarp_vec2 at_m;
    double height_m;
    bool is_valid;
} cached_height;

/// Its ends are drawn metres from the eye.
typedef struct line_piece {
    float ends_m[2][3];
} line_piece;

struct track_lines {
    const track *route;
    scene *world;
    canvas canvas;
    double unit_px;
    int frames, piece_count;
    cached_height heights[CACHE_SIZE]; ///< Direct-mapped, as far ground is costly to query.
    line_piece pieces[MOST_PIECES];
};

/// A place on a line: on the vertex `index`, or between that and the next.
typedef struct line_node {
    int index;
    double along_m;
    scarp_vec2 at_m;
    bool has_ground;
    screen_point seen;
} line_node;

static double ground_m(track_lines *self, scarp_vec2 at_m) {
    uint64_t bits[2];
    memcpy(bits, &at_m, sizeof bits);
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15); // Fibonacci hashing.
    cached_height *slot =
        &self->heights[(bits[0] * golden + bits[1]) * golden >> (64 - CACHE_BITS)];
    if (!slot->is_valid || slot->at_m.x != at_m.x || slot->at_m.z != at_m.z) {
        *slot = (cached_height){at_m, scene_surface_m(self->world, at_m), true};
    }
    return slot->height_m;
}

static line_node make_node(track_lines *self, int index, double along_m, scarp_vec2 at_m) {
    double height_m = ground_m(self, at_m);
    scarp_vec3 map_m = {at_m.x, isnan(height_m) ? self->world->look.low_m : height_m, at_m.z};
    return (line_node){index, along_m, at_m, !isnan(height_m),
                       screen_point_of(&self->world->view, map_m)};
}

static line_node vertex_node(track_lines *self, int index) {
    const track_vertex *vertex = &self->route->vertices[index];
    return make_node(self, index, vertex->along_m, vertex->at_m);
}

/// The mesh strays from the data, and a wide line would sink into a slope. So the line stands on
/// the ground with its edge, and moves toward the eye along the ray: past trees, but not ridges.
static void place_end(const track_lines *self, screen_point seen, float end_m[3]) {
    const scarp_view *view = &self->world->view;
    double unit_m = self->unit_px * pixel_width_m(view, seen.depth_m);
    double pull_m = 12 * unit_m + fmin(TREE_HEIGHT_M * view->exaggeration, seen.depth_m / 4);
    scarp_vec3 at_m = seen.drawn_m;
    if (view->orthographic_m > 0) {
        scarp_vec3 ahead = axes_of(view->camera.yaw_deg, view->camera.pitch_deg).ahead;
        ahead.y /= view->exaggeration;
        at_m = vec3_step(at_m, ahead, -pull_m);
    } else {
        at_m.y += CASING_WIDTH / 2 * unit_m / view->exaggeration;
        at_m = vec3_step(at_m, at_m, -fmin(pull_m / seen.depth_m, 0.5));
    }
    end_m[0] = (float)at_m.x;
    end_m[1] = (float)at_m.y;
    end_m[2] = (float)at_m.z;
}

/// Whether a sphere lies wholly outside a cone around the picture.
static bool is_out_of_view(const scarp_view *view, screen_point centre, double radius_m) {
    double pixel_m = pixel_width_m(view, centre.depth_m);
    double off_axis_m =
        hypot(centre.x_px - view->width_px / 2.0, centre.y_px - view->height_px / 2.0) *
        fabs(pixel_m);
    double half_px = hypot(view->width_px, view->height_px) / 2;
    return off_axis_m - radius_m > half_px * pixel_width_m(view, centre.depth_m + radius_m);
}

/// Halves the stretch of a line between two nodes until its pieces are short on screen.
static void drape(track_lines *self, const line_node *from, const line_node *to) {
    const scarp_view *view = &self->world->view;
    double length_m = to->along_m - from->along_m;
    if (self->piece_count == MOST_PIECES ||
        is_out_of_view(view, from->seen, 3 * length_m * fmax(view->exaggeration, 1))) {
        return;
    }
    double depth_m = fmin(from->seen.depth_m, to->seen.depth_m);
    if (length_m >
        fmax(LONGEST_PIECE * self->unit_px * pixel_width_m(view, depth_m), SHORTEST_PIECE_M)) {
        line_node middle = to->index - from->index > 1
                               ? vertex_node(self, (from->index + to->index) / 2)
                               : make_node(self, from->index, from->along_m + length_m / 2,
                                           (scarp_vec2){(from->at_m.x + to->at_m.x) / 2,
                                                        (from->at_m.z + to->at_m.z) / 2});
        drape(self, from, &middle);
        drape(self, &middle, to);
    } else if (from->has_ground && to->has_ground && depth_m > SHORTEST_PIECE_M) {
        line_piece *piece = &self->pieces[self->piece_count++];
        place_end(self, from->seen, piece->ends_m[0]);
        place_end(self, to->seen, piece->ends_m[1]);
    }
}

static void drape_all(track_lines *self) {
    enum { STALE_COUNT = CACHE_SIZE / REFRESH_FRAMES };
    self->frames = (self->frames + 1) % REFRESH_FRAMES;
    for (int i = 0; i < STALE_COUNT; i++) {
        self->heights[self->frames * STALE_COUNT + i].is_valid = false;
    }
    self->piece_count = 0;
    const track *route = self->route;
    for (int first = 0, next = 1; first < route->vertex_count; next++) {
        if (next == route->vertex_count || route->vertices[next].starts_line) {
            line_node from = vertex_node(self, first);
            line_node to = vertex_node(self, next - 1);
            drape(self, &from, &to);
            first = next;
        }
    }
}

static void draw_pass(track_lines *self, double width, colour fill, bool writes_depth) {
    const scene *world = self->world;
    canvas *ui = &self->canvas;
    for (int slice = 0; slice < scarp_renderer_slice_count(world->renderer); slice++) {
        float to_clip[16];
        canvas_begin(ui, world->frame.width_px, world->frame.height_px, 1);
        scarp_renderer_use_slice(world->renderer, slice, to_clip);
        glDepthMask(writes_depth);
        for (int i = 0; i < self->piece_count; i++) {
            const line_piece *piece = &self->pieces[i];
            canvas_line_3d(ui, to_clip, piece->ends_m, (float)(width * self->unit_px), fill);
        }
        canvas_end(ui);
    }
}

static void draw(void *user) {
    track_lines *self = user;
    const scarp_view *view = &self->world->view;
    self->unit_px = fmax(picture_unit_px(view), 0.75);
    drape_all(self);
    draw_pass(self, CASING_WIDTH, CASING, false);
    draw_pass(self, WIDTH, TRACK_COLOUR, false);
    draw_pass(self, WIDTH, 0, true); // So that water, which comes next, leaves the line alone.
}

track_lines *track_lines_create(scene *world, const track *route, scarp_error *error) {
    track_lines *self = calloc(1, sizeof *self);
    if (!self) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return NULL;
    }
    self->world = world;
    self->route = route;
    if (!canvas_create(&self->canvas, error)) {
        track_lines_destroy(self);
        return NULL;
    }
    world->draw_meshes = draw;
    world->meshes_user = self;
    return self;
}

void track_lines_destroy(track_lines *self) {
    if (self) {
        self->world->draw_meshes = NULL;
        canvas_destroy(&self->canvas);
        free(self);
    }
}
