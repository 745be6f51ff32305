#include "shading/scene_light.h"

#include "gl/bake.h"
#include "shading/material_request.h"
#include "shading/metering.h"
#include "shading/quality.h"
#include "shading/ramp.h"

#include <string.h>

/// A flame's light at one metre, for each square metre of its outline. Set by eye, for the night's
/// exposure.
#define FIRE_LIGHT_PER_M2 420.0
#define FAINTEST_LIGHT 0.006

/// The brightest fire casts shadows this far, while it is near enough to the eye.
#define FIRE_SHADOW_M 24.0F
#define FIRE_SHADOW_SEEN_M 100

static void put(float out[4], rgb colour, double last) {
    memcpy(out, &colour, 3 * sizeof *out);
    out[3] = (float)last;
}

static rgb to_rgb(double x, double y, double z) {
    return (rgb){(float)x, (float)y, (float)z, 0};
}

static void send_table(program_cache *programs, GLuint *texture, texture_unit unit,
                       const void *texels) {
    if (!*texture) {
        *texture =
            bake_create_texture(programs, unit, GL_RGBA32F, SKY_COLUMNS, SKY_ROWS, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    } else {
        bind_texture(programs, unit, *texture);
    }
    bake_upload(SKY_COLUMNS, SKY_ROWS, GL_FLOAT, texels);
}

// By more than the sky does in seven seconds.
static bool has_turned(scarp_vec3 from, scarp_vec3 to) {
    return hypot(hypot(to.x - from.x, to.z - from.z), to.y - from.y) > 5e-4;
}

static float dip_sine(const scene_light *light, const frame *frm) {
    double height_m = fmax(frm->view.eye_m.y - light->base_m, 0);
    double tangent = 2 * sqrt(frm->view.curve.terms.drop_per_m * height_m) * frm->view.exaggeration;
    return (float)fmin(tangent / hypot(1, tangent), 0.999);
}

void scene_light_update_sky(scene_light *light, program_cache *programs, const frame *frm,
                            const biome *land) {
    if (!light->buffer) {
        glGenBuffers(1, &light->buffer);
        atmosphere_fill(&light->air);
    }
    light->base_m = fmax(land->low_m, land->sea_level_m);
    double relief_m = fmax(land->high_m - light->base_m, 1);
    double height_m = fmax(frm->view.eye_m.y - light->base_m, 0);
    ephemeris now = ephemeris_of(&frm->look);
    bool sun_moved = has_turned(light->heavens.sky.sun, now.sky.sun) ||
                     has_turned(light->heavens.sky.moon, now.sky.moon) ||
                     relief_m != light->relief_m;
    if (sun_moved) {
        light->relief_m = relief_m;
        light->gain = 1;
        light->heavens = now;
        light->day = daylight_at(&light->air, &now.sky, relief_m);
    }
    bool is_stale = sun_moved || fabs(height_m - light->table_height_m) > 60 + 0.02 * height_m;
    if (is_stale) {
        light->table_height_m = height_m;
        daylight_fill_sky(&light->day, &light->air, height_m, &light->tables);
    }
    float mean =
        metering_mean_luminance(&light->tables, light->day.sun, dip_sine(light, frm), &frm->view) /
        light->gain;
    // A block has no sky to glare, and is shown brighter to stand beside its pale floor.
    float gain = frm->look.block_m > 0 ? metering_gain(0, frm->look.exposure_stops + 0.6)
                                       : metering_gain(mean, frm->look.exposure_stops);
    if (is_stale || gain != light->gain) {
        metering_scale(&light->day, &light->tables, gain / light->gain);
        light->gain = gain;
        send_table(programs, &light->sky_table, UNIT_SKY, light->tables.sky);
        send_table(programs, &light->haze_table, UNIT_HAZE, light->tables.haze);
    }
}

// A block is a model on a table, and a map's view has no distance.
static float haze_share(const scene_light *light, const frame *frm) {
    double asked = frm->look.haze > 0 ? fmin(frm->look.haze, 1e3) : 1;
    double share = frm->view.orthographic_m > 0 ? 0 : frm->look.block_m > 0 ? 0.3 : 1;
    // A long lens's picture is given back some contrast, as a photographer would.
    share *= 0.5 + 0.5 * ramp(0.03, 0.2, frm->view.tan_half_y);
    return (float)(asked * share) * daylight_haze_share(light->table_height_m);
}

static void put_daylight(scene_light *light, const frame *frm) {
    scarp_vec3 eye_m = frm->view.eye_m;
    const time_of_day *day = &light->day;
    scene_block *block = &light->block;
    put(block->key, to_rgb(day->key.x, day->key.y, day->key.z), eye_m.y);
    put(block->key_low, daylight_key(day, &light->air, 300), light->base_m);
    put(block->key_high, daylight_key(day, &light->air, 300 + light->relief_m),
        1 / light->relief_m);
    for (int i = 0; i < 12; i++) {
        block->ambient[i / 4][i % 4] = day->ambient[i % 4][i / 4];
    }
    float thinning = haze_share(light, frm);
    put(block->gas, GAS_PER_M * thinning, 1 / GAS_SCALE_M);
    double bearing = atan2(day->sun.z, day->sun.x);
    put(block->dust, to_rgb(DUST_PER_M * thinning, 1 / DUST_SCALE_M, cos(bearing)), sin(bearing));
    block->dark[0] = 0.6F * day->night;
}

static void put_curvature(scene_light *light, const frame *frm) {
    light->block.curve = frm->mesh->curve.terms;
    light->block.horizon[0] = dip_sine(light, frm);
}

static void put_shadow_maps(scene_light *light, const frame *frm, const material_cache *all) {
    const level *levels = frm->heights->map.levels;
    int indices[2];
    material_shadow_levels(&frm->heights->map, all->finest, indices);
    for (int i = 0; i < 2 && all->finest <= all->coarsest; i++) {
        int index = indices[i];
        float mapping[4];
        level_mapping(&levels[index], frm->view.eye_m, mapping);
        // A shadow texel is twice as wide, and centred on the first of the two that it covers.
        float shift = 0.5F / (float)all->levels[index].size_texels;
        put(light->block.shadows[i], to_rgb(mapping[2] + shift, mapping[3] + shift, mapping[0]),
            mapping[1]);
        // With a long lens, the window is not centred on the eye.
        scarp_vec2 centre_m = levels[index].wanted.centre_m;
        light->block.shadow_centres[i] = (float)(centre_m.x - frm->view.eye_m.x) * mapping[0];
        light->block.shadow_centres[2 + i] = (float)(centre_m.z - frm->view.eye_m.z) * mapping[1];
        light->shadows[i] = all->levels[index].shadow;
    }
}

// Keeps the fires that look brightest, brightest first. Returns that one, or NULL.
static const scarp_fire *put_fires(scene_light *light, const frame *frm) {
    const scarp_fire *brightest = NULL;
    scene_block *block = &light->block;
    double seen[LIT_FIRES] = {0};
    // Daylight drowns a fire, unless the exposure is raised for a dark place such as a cave.
    float shown = fmaxf(light->day.fire, ramp(1, 3, frm->look.exposure_stops));
    for (int i = 0; frm->look.fires && i < frm->look.fire_count; i++) {
        const scarp_fire *fire = &frm->look.fires[i];
        double tilt = fire->tilt_deg * PI / 180;
        double heading = fire->heading_deg * PI / 180;
        double half_m = 0.5 * fire->height_m;
        scarp_vec3 at_m = {fire->foot_m.x - frm->view.eye_m.x + half_m * sin(tilt) * sin(heading),
                           fire->foot_m.y - frm->view.eye_m.y + half_m * cos(tilt),
                           fire->foot_m.z - frm->view.eye_m.z - half_m * sin(tilt) * cos(heading)};
        // The eye adapts to a fire that is wider than a torch, or it would see only white ground.
        double adaptation = pow(fmax(fire->diameter_m / 0.1, 1), -1.3);
        double power = FIRE_LIGHT_PER_M2 * shown * fire->brightness * fire->diameter_m *
                       fire->height_m * adaptation;
        double distance_m = hypot(hypot(at_m.x, at_m.y), at_m.z);
        double rank = power / (1 + distance_m * distance_m);
        if (!(rank > seen[LIT_FIRES - 1] && power < 1e12)) {
            continue;
        }
        int place = LIT_FIRES - 1;
        for (; place > 0 && rank > seen[place - 1]; place--) {
            seen[place] = seen[place - 1];
            memcpy(block->fires[place], block->fires[place - 1], sizeof block->fires[0]);
            light->fire_reaches_m[place] = light->fire_reaches_m[place - 1];
        }
        seen[place] = rank;
        brightest = place == 0 ? fire : brightest;
        put(block->fires[place], to_rgb(at_m.x, at_m.y, at_m.z), power);
        light->fire_reaches_m[place] = (float)(distance_m + sqrt(power / FAINTEST_LIGHT));
    }
    return brightest;
}

static void put_cast_shadows(scene_light *light, program_cache *programs, const frame *frm,
                             const scarp_fire *brightest) {
    quality_settings quality = quality_of(frm->look.quality);
    shadow_request wanted = {.size_texels = frm->look.map ? 0 : quality.cascade_texels,
                             .near_radius_m = quality.cascade_m,
                             .radius_ratio = quality.cascade_ratio,
                             .key = light->day.key};
    float *fire = light->block.fires[0];
    if (brightest && fire[3] > FAINTEST_LIGHT && glm_vec3_norm(fire) < FIRE_SHADOW_SEEN_M) {
        // A point in the flame that does not flicker, so that the cube can be kept.
        wanted.fire_m = brightest->foot_m;
        wanted.fire_m.y += brightest->diameter_m / frm->view.exaggeration;
        wanted.fire_radius_m = FIRE_SHADOW_M;
    }
    shadow_maps_follow(&light->cast, programs, &frm->view, &wanted, &light->block.cast);
}

void scene_light_upload(scene_light *light, program_cache *programs, const frame *frm,
                        const material_cache *materials) {
    light->block = (scene_block){0};
    memset(light->fire_reaches_m, 0, sizeof light->fire_reaches_m);
    light->shadows[0] = light->shadows[1] = 0;
    put_daylight(light, frm);
    put_curvature(light, frm);
    put_shadow_maps(light, frm, materials);
    put_cast_shadows(light, programs, frm, put_fires(light, frm));
    glBindBuffer(GL_UNIFORM_BUFFER, light->buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof light->block, &light->block, GL_STREAM_DRAW);
}

void scene_light_send_curvature(const scene_light *light, const curvature_terms *terms) {
    if (light->block.curve.drop_per_m > 0) {
        glBindBuffer(GL_UNIFORM_BUFFER, light->buffer);
        glBufferSubData(GL_UNIFORM_BUFFER, offsetof(scene_block, curve), sizeof *terms, terms);
    }
}

unsigned scene_light_fire_features(const scene_light *light, double near_m) {
    unsigned features = 0;
    for (int i = 0; i < LIT_FIRES; i++) {
        if (near_m < light->fire_reaches_m[i]) {
            features |= i == 0 ? WITH_FIRE : WITH_FIRE | WITH_FIRES;
        }
    }
    return features;
}

void scene_light_bind(const scene_light *light, program_cache *programs) {
    glBindBufferBase(GL_UNIFORM_BUFFER, SCENE_BLOCK_BINDING, light->buffer);
    bind_texture(programs, UNIT_HAZE, light->haze_table);
    bind_texture(programs, UNIT_NEAR_SHADOW, light->shadows[0]);
    bind_texture(programs, UNIT_FAR_SHADOW, light->shadows[1]);
    shadow_maps_bind(&light->cast, programs);
}

void scene_light_free(scene_light *light) {
    shadow_maps_free(&light->cast);
    glDeleteBuffers(1, &light->buffer);
    glDeleteTextures(1, &light->sky_table);
    glDeleteTextures(1, &light->haze_table);
}
