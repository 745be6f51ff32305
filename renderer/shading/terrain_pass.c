// Draws the terrain's mesh, as a landscape or as a map, and the fringe along its ridges.
#include "base/status.h"
#include "shading/passes.h"

/// The grain of every size repeats within this, and `GRAIN_STEP_M` splits the eye's place in it
/// into two parts that floats hold exactly enough.
#define GRAIN_PERIOD_M 524288.0
#define GRAIN_STEP_M 64.0

static bool has_imagery(const frame *now, const batch *part) {
    return now->imagery && part->imagery.ring.index >= 0 && !is_map(&now->look);
}

// A coarser level stands in for one whose coat is not ready.
static shade drawable(const full_look *self, shade wanted) {
    if (wanted.ring.index < self->materials.finest) {
        return (shade){{self->materials.finest, INFINITY, INFINITY}, false};
    }
    return wanted;
}

static void put_blend(shade levels, float line[2]) {
    line[0] = levels.blends ? 1 / fmaxf(levels.ring.end_m - levels.ring.blend_m, 1e-6F) : 0;
    line[1] = levels.blends ? -levels.ring.blend_m * line[0] : 0;
}

void terrain_bind_levels(full_look *self, const frame *now, const batch *part) {
    shade ground = drawable(self, part->heights);
    float places[4][4] = {{0}};
    float blends[4] = {0};
    for (int next = 0; next < 2; next++) {
        int index = ground.ring.index + (next && ground.blends);
        level_mapping(&now->heights->map.levels[index], now->mesh->eye_m, places[next]);
        bind_texture(next ? UNIT_NEXT_GROUND : UNIT_GROUND, self->materials.levels[index].ground);
        bind_texture(next ? UNIT_NEXT_LIGHT : UNIT_LIGHT, self->materials.levels[index].light);
        bind_texture(next ? UNIT_NEXT_HEIGHTS : UNIT_HEIGHTS, now->heights->textures[index].name);
        if (has_imagery(now, part)) {
            index = part->imagery.ring.index + (next && part->imagery.blends);
            level_mapping(&now->imagery->map.levels[index], now->mesh->eye_m, places[2 + next]);
            bind_texture(next ? UNIT_NEXT_IMAGE : UNIT_IMAGE, now->imagery->textures[index].name);
        }
    }
    put_blend(ground, blends);
    put_blend(part->imagery, blends + 2);
    glUniform4fv(uniform(&self->programs, "u_places"), 4, places[0]);
    glUniform4fv(uniform(&self->programs, "u_blends"), 1, blends);
    set_float(&self->programs, "u_exaggeration", now->view.exaggeration);
    set_float(&self->programs, "u_pixel", 1 / now->view.focal_px);
}

static unsigned features_of(const full_look *self, const frame *now, const batch *part) {
    bool draped = has_imagery(now, part);
    bool blends = drawable(self, part->heights).blends || (draped && part->imagery.blends);
    unsigned features = blends ? WITH_BLEND : 0;
    if (is_map(&now->look)) {
        return features;
    }
    features |= self->pays_for.grain ? WITH_GRAIN : 0;
    features |= draped ? WITH_IMAGERY : 0;
    features |= draped && self->pays_for.fine ? WITH_FINE : 0;
    // A batch can come nearer than its nearest vertex.
    float near_m = part == now->mesh->batches ? 0 : 0.95F * part->near_m;
    return features | scene_light_fire_features(&self->light, near_m);
}

static bool use_program(full_look *self, const frame *now, const batch *part, scarp_error *error) {
    return shaders_use(&self->programs, is_map(&now->look) ? SHADER_MAP : SHADER_SURFACE,
                       features_of(self, now, part), error);
}

static void set_map(full_look *self, const frame *now) {
    scarp_look ranged = now->look;
    ranged.low_m = self->land.low_m;
    ranged.high_m = self->land.high_m;
    scarp_legend legend = scarp_look_legend(&ranged);
    float colours[SCARP_LEGEND_COLOURS][3];
    for (int i = 0; i < 3 * SCARP_LEGEND_COLOURS; i++) {
        uint8_t part = legend.colours[i / 3][i % 3];
        colours[i / 3][i % 3] = (float)part / 255;
    }
    shaders *programs = &self->programs;
    glUniform3fv(uniform(programs, "u_colours"), SCARP_LEGEND_COLOURS, colours[0]);
    double per_unit = legend.high > legend.low ? 1 / (legend.high - legend.low) : 0;
    bool by_slope = ranged.map == SCARP_MAP_SLOPE;
    set_vec3(programs, "u_scale", by_slope ? 0 : per_unit, by_slope ? per_unit * 180 / PI : 0,
             -legend.low * per_unit);
    static const double reliefs[] = {[SCARP_MAP_HEIGHT] = 0.65,
                                     [SCARP_MAP_HILLSHADE] = 1,
                                     [SCARP_MAP_SLOPE] = 0.2,
                                     [SCARP_MAP_CONTOURS] = 0.3};
    set_float(programs, "u_relief", reliefs[ranged.map]);
    set_float(programs, "u_per_contour", legend.contour_m > 0 ? 1 / legend.contour_m : 0);
    set_float(programs, "u_line_px", fmax(now->view.height_px / 720.0, 1));
    set_float(programs, "u_sea_m", self->land.sea_level_m);
}

static void set_landscape(full_look *self, const frame *now) {
    shaders *programs = &self->programs;
    scarp_vec3 eye_m = now->mesh->eye_m;
    scarp_vec3 rest_m = {fmod(eye_m.x, GRAIN_STEP_M), fmod(eye_m.y, GRAIN_STEP_M),
                         fmod(eye_m.z, GRAIN_STEP_M)};
    set_vec3(programs, "u_eye_rest_m", rest_m.x, rest_m.y, rest_m.z);
    set_vec3(programs, "u_eye_whole_m", fmod(eye_m.x - rest_m.x, GRAIN_PERIOD_M),
             fmod(eye_m.y - rest_m.y, GRAIN_PERIOD_M), fmod(eye_m.z - rest_m.z, GRAIN_PERIOD_M));
    if (now->imagery) {
        const level *finest = &now->imagery->map.levels[0];
        set_float(programs, "u_image_texel_m", finest->spacing_m.x);
        set_area(programs, "u_image_m", level_area_m(finest, finest->extent), eye_m);
    }
}

static mesh_uniforms set_up(void *user, const frame *now, const batch *part) {
    full_look *self = user;
    use_program(self, now, part, NULL);
    terrain_bind_levels(self, now, part);
    (is_map(&now->look) ? set_map : set_landscape)(self, now);
    // Some drivers clip by every distance that a shader writes, so with no sea it must clip
    // nothing.
    double hidden_m =
        water_is_drawn(self, now) ? self->land.sea_level_m - now->mesh->eye_m.y : now->mesh->low_m;
    set_vec2(&self->programs, "u_hidden", -3 * water_lift(&now->view), hidden_m - 1);
    return (mesh_uniforms){uniform(&self->programs, "u_to_clip"),
                           uniform(&self->programs, "u_drawn_m")};
}

static bool prepare_fringe(full_look *self, const frame *now, scarp_error *error) {
    if (!silhouette_trace(&self->outline, now->mesh, &now->view)) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for the ridges' outline");
        return false;
    }
    if (!self->fringe_arrays) {
        glGenVertexArrays(1, &self->fringe_arrays);
        glGenBuffers(1, &self->fringe_buffer);
    }
    const GLsizei stride = sizeof *self->outline.vertices;
    glBindVertexArray(self->fringe_arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->fringe_buffer);
    glBufferData(GL_ARRAY_BUFFER,
                 (GLsizeiptr)self->outline.first_vertex[now->mesh->batch_count] * stride,
                 self->outline.vertices, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, stride, (const void *)sizeof(vec3));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return true;
}

bool terrain_prepare(full_look *self, const frame *now, scarp_error *error) {
    self->has_fringe = self->pays_for.fringe && !is_seen_from_elsewhere(now);
    for (int i = 0; i < now->mesh->batch_count; i++) {
        if (!use_program(self, now, &now->mesh->batches[i], error)) {
            return false;
        }
    }
    return !self->has_fringe || prepare_fringe(self, now, error);
}

int terrain_draw(full_look *self, const frame *now) {
    glActiveTexture(GL_TEXTURE0 + UNIT_GRAIN);
    glBindTexture(GL_TEXTURE_2D_ARRAY, self->patterns.grain);
    glVertexAttrib1f(1, 0);
    if (water_is_drawn(self, now)) {
        glEnable(GL_CLIP_DISTANCE4);
    }
    int calls = frame_draw_mesh(now, set_up, self);
    glDisable(GL_CLIP_DISTANCE4);
    return calls;
}

int terrain_draw_silhouette(full_look *self, const frame *now) {
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    if (!self->has_fringe || samples > 1) {
        return 0;
    }
    const plan *mesh = now->mesh;
    const uint32_t *first = self->outline.first_vertex;
    int calls = 0;
    glBindVertexArray(self->fringe_arrays);
    frame_clip_to_edges(true);
    for (int slice = now->depth.count - 1; slice >= 0; slice--) {
        mat4 to_clip;
        depth_use(&now->depth, slice, &now->view, to_clip);
        glDepthMask(GL_FALSE);
        for (int i = mesh->batch_count - 1; i >= 0; i--) {
            if (first[i + 1] > first[i]) {
                frame_set_uniforms(now, set_up(self, now, &mesh->batches[i]), to_clip);
                glDrawArrays(GL_TRIANGLES, (GLint)first[i], (GLsizei)(first[i + 1] - first[i]));
                calls++;
            }
        }
    }
    frame_clip_to_edges(false);
    return calls;
}
