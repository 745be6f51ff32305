#include "shading/cloud_panorama.h"

#include "base/angles.h"
#include "base/box.h"
#include "gl/bake.h"
#include "shading/daylight.h"

#include <string.h>

static const program_desc CLOUDS_PROGRAM = {.vertex = "gl/fullscreen.vert",
                                            .fragment = "shading/clouds.frag"};

enum { LEAST_ROWS = 128, MOST_ZOOM = 256 };

/// A view that would magnify the panorama this much gets a finer one.
#define MOST_MAGNIFICATION 4.0

/// The dome's facets, and the waves that reflect it, read a little past the view's true range.
#define FACET_TURNS 5e-4
#define FACET_HEIGHT 0.01
#define WAVE_TURNS 0.015

// The part of the panorama that is in view: turns in x, and in z the signed root of the elevation's
// sine, counted from the horizon.
static scarp_area seen_area(const panorama_request *wanted) {
    const projection *view = wanted->view;
    double heading_rad = atan2f(view->heading[1], view->heading[0]);
    double first = (heading_rad - wanted->shown_bearing_rad) / (2 * PI);
    scarp_area seen = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < 9; i++) {
        int row = i / 3;
        vec3 toward;
        projection_ray(view, (float)(i % 3 - 1), (float)(row - 1), toward);
        double turns =
            first + remainder(atan2f(toward[2], toward[0]) - heading_rad, 2 * PI) / (2 * PI);
        double height = daylight_row_of(toward[1], wanted->shown_dip_sine);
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

static void resize(cloud_panorama *self, program_cache *programs, int rows) {
    if (rows != self->rows) {
        cloud_panorama_free(self);
        *self = (cloud_panorama){.rows = rows};
        self->texture =
            bake_create_texture(programs, UNIT_PANORAMA, GL_RGBA8, 4 * rows, rows, GL_LINEAR);
    }
}

static void set_params(cloud_panorama *self, program_cache *programs, const panorama_params *params,
                       bool is_whole) {
    const panorama_params *had = &self->params;
    bool is_same = had->eye_km.x == params->eye_km.x && had->eye_km.y == params->eye_km.y &&
                   had->eye_km.z == params->eye_km.z && had->bearing_rad == params->bearing_rad &&
                   had->dip_sine == params->dip_sine && had->zoom.x == params->zoom.x &&
                   had->zoom.z == params->zoom.z && is_whole == self->is_whole;
    if (!is_same) {
        memset(self->tiles, 0, sizeof self->tiles);
        self->params = *params;
        self->is_whole = is_whole;
        program_cache_forget_bindings(programs);
        bind_texture(programs, UNIT_PANORAMA, self->texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, is_whole ? GL_CLAMP_TO_EDGE : GL_REPEAT);
    }
}

static bool start_baking(const cloud_panorama *self, program_cache *programs, GLuint weather,
                         scarp_error *error) {
    if (!program_use(programs, &CLOUDS_PROGRAM, 0, error)) {
        return false;
    }
    const panorama_params *params = &self->params;
    set_vec3(programs, "u_eye_km", params->eye_km.x, params->eye_km.y, params->eye_km.z);
    set_vec3(programs, "u_view", params->bearing_rad, params->dip_sine,
             2 * PI / (4 * self->rows * params->zoom.x));
    bind_texture(programs, UNIT_WEATHER, weather);
    bake_attach(self->texture, 0);
    return true;
}

static bool bake_tiles(cloud_panorama *self, program_cache *programs, scarp_area seen,
                       GLuint weather, scarp_error *error) {
    scarp_vec2 density = {PANORAMA_COLUMNS * self->params.zoom.x,
                          PANORAMA_ROWS * self->params.zoom.z};
    int side = self->rows / PANORAMA_ROWS;
    bool has_started = false;
    for (int row = (int)floor(seen.min.z * density.z); row < seen.max.z * density.z; row++) {
        for (int along = (int)floor(seen.min.x * density.x); along < seen.max.x * density.x;
             along++) {
            int column = (int)floor_mod(along, (int64_t)density.x);
            int x = column % PANORAMA_COLUMNS;
            int y = (int)floor_mod(row, PANORAMA_ROWS);
            panorama_tile *tile = &self->tiles[y][x];
            if (tile->is_baked && tile->column == column && tile->row == row) {
                continue;
            }
            if (!has_started && !start_baking(self, programs, weather, error)) {
                return false;
            }
            has_started = true;
            *tile = (panorama_tile){column, row, true};
            set_vec4(programs, "u_tile", column / density.x, row / density.z, 1 / density.x,
                     1 / density.z);
            bake_rect(x * side, y * side, side, side);
        }
    }
    if (has_started) {
        bake_attach(0, 0);
    }
    return true;
}

bool cloud_panorama_update(cloud_panorama *self, program_cache *programs,
                           const panorama_request *wanted, scarp_error *error) {
    double focal_px = wanted->view->focal_px;
    resize(self, programs,
           (int)clamp(exp2(ceil(log2(1.5 * focal_px))), LEAST_ROWS, wanted->most_rows));
    scarp_area seen = seen_area(wanted);
    double magnification = 2 * PI * focal_px / (4 * self->rows);
    panorama_params params = wanted->params;
    bool is_whole = magnification < MOST_MAGNIFICATION && params.eye_km.y < 0;
    if (is_whole) {
        params.zoom = (scarp_vec2){1, 1};
        seen = (scarp_area){{seen.min.x - WAVE_TURNS, 0}, {seen.max.x + WAVE_TURNS, 1}};
    } else {
        double steepest = fmax(-seen.min.z, seen.max.z);
        params.zoom = (scarp_vec2){
            fmax(zoom_for(magnification, seen.max.x - seen.min.x, PANORAMA_COLUMNS), 1),
            zoom_for(4 * steepest * focal_px / self->rows, seen.max.z - seen.min.z, PANORAMA_ROWS)};
    }
    set_params(self, programs, &params, is_whole);
    return bake_tiles(self, programs, seen, wanted->weather, error);
}

void cloud_panorama_free(cloud_panorama *self) {
    glDeleteTextures(1, &self->texture);
}
