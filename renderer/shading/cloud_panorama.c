#include "shading/cloud_panorama.h"

#include "base/angles.h"
#include "base/box.h"
#include "gl/bake.h"
#include "gl/texture.h"
#include "gl/uniforms.h"
#include "shading/cloud_constants.h"
#include "shading/daylight.h"

#include <string.h>

const program_desc CLOUDS_PROGRAM = {"gl/bake.vert", "shading/clouds.frag", .variants = {WITH_FINE},
                                     .samplers = {{"u_weather", UNIT_OWN}}};

enum { LEAST_ROWS = 128, MOST_ZOOM = 256 };

/// The cirrus repeats in this many tiles of the weather.
#define PERIOD_TILES 28.0

/// A view that would magnify the panorama this much gets a finer one.
#define MOST_MAGNIFICATION 4.0

/// The dome's facets, and the waves that reflect it, read a little past the view's true range.
#define FACET_TURNS 5e-4
#define FACET_HEIGHT 0.01
#define WAVE_TURNS 0.015
#define WAVE_SINE 0.3

/// The anchor follows the eye when reprojection would turn a ray in view by more than this. A
/// window has no room to spare, so there it stays within the facets' margin.
#define MOST_SHIFT_RAD 0.12
#define MOST_WINDOW_SHIFT_RAD 1e-3

/// Reprojection is exact at this height, and clouds reach this far above and below it.
#define MIDDLE_KM (0.25 * CLOUD_DEPTH_KM)

/// A tile is baked again when the sun has turned this far, or the clouds have grown this much.
#define MOST_TURN_RAD 0.02
#define MOST_GROWTH 0.002

// The twin of panorama_place() in cloud_panorama.glsl, and its inverse.
static double height_of(double sine) {
    return copysign(sqrt(tan(0.5 * asin(fmin(fabs(sine), 1)))), sine);
}

static double sine_of(double height) {
    return sin(2 * atan(clamp(height * fabs(height), -1, 1)));
}

static double depth_under_middle_km(scarp_vec3 eye_km) {
    return fmax(MIDDLE_KM - eye_km.y, MIDDLE_KM);
}

// The angle by which a move shifts the layer's middle, up to a height of the panorama. Among or
// above the clouds, nothing can be reprojected.
static double shift_rad(scarp_vec3 from_km, scarp_vec3 to_km, double height) {
    scarp_vec3 step_km = vec3_step(to_km, from_km, -1);
    double length_km = sqrt(vec3_dot(step_km, step_km));
    if (fmax(from_km.y, to_km.y) >= 0) {
        return length_km > 0 ? INFINITY : 0;
    }
    double ahead_km = CLOUD_PLANET_KM * fabs(sine_of(height));
    double room = 2 * CLOUD_PLANET_KM * depth_under_middle_km(to_km);
    return length_km * (sqrt(ahead_km * ahead_km + room) + ahead_km) / room;
}

static void set_shift(gl_state *gl, const char *name, scarp_vec3 from_km, scarp_vec3 to_km) {
    scarp_vec3 back_km = vec3_step(from_km, to_km, -1);
    set_vec4(gl, name, back_km.x, back_km.y, back_km.z, depth_under_middle_km(from_km));
}

// The part of the panorama that is in view: turns in x, and in z heights from the horizon.
static scarp_area seen_area(const panorama_request *wanted) {
    const projection *view = wanted->view;
    double heading_rad = atan2f(view->heading[1], view->heading[0]);
    double first = heading_rad / (2 * PI);
    scarp_area seen = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < 9; i++) {
        int row = i / 3;
        vec3 toward;
        projection_ray(view, (float)(i % 3 - 1), (float)(row - 1), toward);
        double turns =
            first + remainder(atan2f(toward[2], toward[0]) - heading_rad, 2 * PI) / (2 * PI);
        double root = daylight_row_of(toward[1], wanted->shown_dip_sine);
        double height = height_of(root * fabs(root));
        seen.min = (scarp_vec2){fmin(seen.min.x, turns - FACET_TURNS),
                                fmin(seen.min.z, height - FACET_HEIGHT)};
        seen.max = (scarp_vec2){fmax(seen.max.x, turns + FACET_TURNS),
                                fmax(seen.max.z, height + FACET_HEIGHT)};
    }
    if (seen.max.x - seen.min.x >= 0.5) { // The zenith or the nadir is in view.
        seen = (scarp_area){{0, view->ahead[1] < 0 ? -1 : seen.min.z},
                            {1, view->ahead[1] < 0 ? seen.max.z : 1}};
    }
    return seen;
}

// The power of two, up to `wanted`, at which a span still fits in all but one of some tiles.
static double zoom_for(double wanted, double span, int tiles) {
    return exp2(floor(log2(fmin(fmin(wanted, MOST_ZOOM), (tiles - 1.0) / tiles / span))));
}

static void resize(cloud_panorama *self, gl_state *gl, int rows) {
    if (rows != self->rows) {
        cloud_panorama_free(self, gl);
        *self = (cloud_panorama){.rows = rows};
        self->texture = texture_create(gl, (texture_desc){GL_RGBA8, 4 * rows, .height = rows});
        self->framebuffer = framebuffer_create(gl, &self->texture, 1, 0);
    }
}

// Widens an area over the horizon by what reprojection can turn its rays.
static scarp_area widened(scarp_area seen, double by_rad) {
    double top_rad = asin(fmax(sine_of(seen.max.z), 0)) + by_rad;
    double turns = top_rad < PI / 2 ? by_rad / cos(top_rad) / (2 * PI) : 1;
    double west = seen.min.x - turns;
    return (scarp_area){
        {west, 0}, {fmin(seen.max.x + turns, west + 1), height_of(sin(fmin(top_rad, PI / 2)))}};
}

// Moves the anchor to the eye, unless reprojection will do.
static void set_layout(cloud_panorama *self, gl_state *gl, panorama_layout wanted, double top) {
    const panorama_layout *had = &self->layout;
    if (had->dip_sine != wanted.dip_sine || had->zoom.x != wanted.zoom.x ||
        had->zoom.z != wanted.zoom.z || had->is_whole != wanted.is_whole ||
        shift_rad(had->anchor_km, wanted.anchor_km, top) >
            (wanted.is_whole ? MOST_SHIFT_RAD : MOST_WINDOW_SHIFT_RAD)) {
        memset(self->tiles, 0, sizeof self->tiles);
        if (had->is_whole != wanted.is_whole) {
            state_edit_texture(gl, GL_TEXTURE_2D, self->texture);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T,
                            wanted.is_whole ? GL_CLAMP_TO_EDGE : GL_REPEAT);
        }
        self->layout = wanted;
    }
}

/// `first` is the first tile in view.
static void start_baking(const cloud_panorama *self, gl_state *gl, GLuint map, scarp_texel first) {
    scarp_vec2 zoom = self->layout.zoom;
    double texel_rad = 2 * PI / (4 * self->rows * zoom.x);
    state_use_program(gl, &CLOUDS_PROGRAM, texel_rad < CLOUD_FINE_TEXEL_RAD ? WITH_FINE : 0);
    scarp_vec3 eye_km = self->latest.eye_km;
    double period_km = PERIOD_TILES * CLOUD_TILE_KM;
    set_vec3(gl, "u_eye_km", remainder(eye_km.x, period_km), eye_km.y,
             remainder(eye_km.z, period_km));
    set_shift(gl, "u_shift_km", self->layout.anchor_km, eye_km);
    set_vec3(gl, "u_view", self->latest.bearing_rad, self->layout.dip_sine, texel_rad);
    set_float(gl, "u_growth", self->latest.growth);
    int side = self->rows / PANORAMA_ROWS;
    set_uniform(gl, "u_window", GL_INT_VEC4, 1,
                (int[]){side * (int)floor_mod(first.x, PANORAMA_COLUMNS),
                        side * (int)floor_mod(first.z, PANORAMA_ROWS), 4 * self->rows, self->rows});
    set_vec4(gl, "u_to_place", 1 / (4 * self->rows * zoom.x), 1 / (self->rows * zoom.z),
             (double)first.x / (PANORAMA_COLUMNS * zoom.x),
             (double)first.z / (PANORAMA_ROWS * zoom.z));
    bind_texture(gl, UNIT_OWN, map);
}

// Neighbours go stale at different times, which spreads their bakes over the frames.
static bool is_fresh(const panorama_tile *tile, const panorama_request *wanted, double top) {
    const cloud_view *now = &wanted->clouds;
    double patience = 0.6 + 0.1 * (double)floor_mod(3 * tile->column + 2 * tile->row, 5);
    double drift_px = shift_rad(tile->shown.eye_km, now->eye_km, top) * wanted->view->focal_px *
                      MIDDLE_KM / depth_under_middle_km(now->eye_km);
    double turn_rad = remainder(now->bearing_rad - tile->shown.bearing_rad, 2 * PI);
    return drift_px <= patience * wanted->error_px && fabs(turn_rad) <= patience * MOST_TURN_RAD &&
           fabs(now->growth - tile->shown.growth) <= patience * MOST_GROWTH;
}

static void bake_tiles(cloud_panorama *self, gl_state *gl, scarp_area seen,
                       const panorama_request *wanted) {
    scarp_vec2 density = {PANORAMA_COLUMNS * self->layout.zoom.x,
                          PANORAMA_ROWS * self->layout.zoom.z};
    int side = self->rows / PANORAMA_ROWS;
    scarp_texel first = {texel_floor(seen.min.x * density.x), texel_floor(seen.min.z * density.z)};
    bake_batch tiles = {gl, .framebuffer = self->framebuffer};
    for (int row = (int)first.z; row < seen.max.z * density.z; row++) {
        for (int along = (int)first.x; along < seen.max.x * density.x; along++) {
            int column = (int)floor_mod(along, (int64_t)density.x);
            int64_t x = column % PANORAMA_COLUMNS;
            int64_t y = floor_mod(row, PANORAMA_ROWS);
            panorama_tile *tile = &self->tiles[y][x];
            if (tile->is_baked && tile->column == column && tile->row == row &&
                is_fresh(tile, wanted, (row + 1) / density.z)) {
                continue;
            }
            if (tiles.count == 0) {
                start_baking(self, gl, wanted->weather, first);
            }
            *tile = (panorama_tile){column, row, true, self->latest};
            bake_add(&tiles, box_shift((scarp_box){.max = {side, side}},
                                       (scarp_texel){x * side, y * side}));
        }
    }
    bake_flush(&tiles);
}

void cloud_panorama_update(cloud_panorama *self, gl_state *gl, const panorama_request *wanted) {
    double focal_px = wanted->view->focal_px;
    resize(self, gl, (int)clamp(exp2(ceil(log2(1.5 * focal_px))), LEAST_ROWS, wanted->most_rows));
    scarp_area seen = seen_area(wanted);
    double magnification = 2 * PI * focal_px / (4 * self->rows);
    scarp_vec3 eye_km = wanted->clouds.eye_km;
    panorama_layout layout = {eye_km,
                              wanted->dip_sine,
                              {1, 1},
                              .is_whole = magnification < MOST_MAGNIFICATION && eye_km.y < 0};
    if (!layout.is_whole) {
        double steepest = fmax(-seen.min.z, seen.max.z);
        layout.zoom = (scarp_vec2){
            fmax(zoom_for(magnification, seen.max.x - seen.min.x, PANORAMA_COLUMNS), 1),
            zoom_for(8 * steepest * focal_px / self->rows, seen.max.z - seen.min.z, PANORAMA_ROWS)};
    } else if (wanted->is_reflected) {
        double mirrored = height_of(fabs(sine_of(seen.min.z)) + WAVE_SINE);
        seen = (scarp_area){{seen.min.x - WAVE_TURNS, 0},
                            {seen.max.x + WAVE_TURNS, fmax(seen.max.z, mirrored)}};
    }
    self->latest = wanted->clouds;
    set_layout(self, gl, layout, seen.max.z);
    if (layout.is_whole) {
        seen = widened(seen, shift_rad(self->layout.anchor_km, eye_km, seen.max.z));
    }
    bake_tiles(self, gl, seen, wanted);
}

void cloud_panorama_bind(const cloud_panorama *self, gl_state *gl) {
    set_shift(gl, "u_cloud_shift_km", self->latest.eye_km, self->layout.anchor_km);
    bind_texture(gl, UNIT_PANORAMA, self->texture);
}

void cloud_panorama_free(cloud_panorama *self, gl_state *gl) {
    framebuffer_delete(gl, &self->framebuffer);
    texture_delete(gl, &self->texture);
}
