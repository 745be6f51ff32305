#include "shading/scene_light.h"

#include "base/angles.h"
#include "gl/uniforms.h"
#include "shading/glare.h"
#include "shading/material_request.h"
#include "shading/quality.h"
#include "shading/ramp.h"

#include <string.h>

/// A flame's light at one metre, for each square metre of its outline. Set by eye, for the night's
/// exposure.
#define FIRE_LIGHT_PER_M2 420.0
#define FAINTEST_LIGHT 0.006

/// Extinction in the heaviest of each.
#define RAIN_PER_M 3e-4
#define SNOW_PER_M 1.5e-3

#define MOST_KEY_LAG_RAD 0.02
#define MOST_STOPS 16.0

/// A block is shown brighter, to stand beside its pale floor.
#define BLOCK_STOPS 0.6

/// The brightest fire casts shadows this far, while it is near enough to the eye.
#define FIRE_SHADOW_M 24.0F
#define FIRE_SHADOW_SEEN_M 100

static void put(float out[4], rgb colour, double last) {
    memcpy(out, &colour, 3 * sizeof *out);
    out[3] = (float)last;
}

static float dip_sine(const scene_light *light, const frame *frm) {
    double height_m = fmax(frm->view.eye_m.y - light->sky.base_m, 0);
    double tangent = 2 * sqrt(frm->view.curve.terms.drop_per_m * height_m) * frm->view.exaggeration;
    return (float)fmin(tangent / hypot(1, tangent), 0.999);
}

// A block is a model on a table, and a map's view has no distance.
static float haze_share(const scene_light *light, const frame *frm) {
    double asked = frm->look.has_haze || frm->look.haze > 0 ? clamp(frm->look.haze, 1e-6, 1e3) : 1;
    double share = frm->view.orthographic_m > 0 ? 0 : frm->look.block_m > 0 ? 0.3 : 1;
    // A long lens's picture is given back some contrast, as a photographer would.
    share *= 0.5 + 0.5 * ramp(0.03, 0.2, frm->view.tan_half_y);
    return (float)(asked * share) * daylight_haze_share(light->sky.now.height_m);
}

static void put_air(scene_light *light, const frame *frm) {
    const time_of_day *day = &light->sky.now.day;
    struct scarp_scene *block = &light->block;
    put4(block->scarp_key, day->key.x, day->key.y, day->key.z, frm->view.eye_m.y);
    float thinning = haze_share(light, frm);
    put(block->scarp_gas, GAS_PER_M * thinning, 1 / GAS_SCALE_M);
    double bearing = atan2(day->sun.z, day->sun.x);
    put4(block->scarp_dust, DUST_PER_M * thinning, 1 / DUST_SCALE_M, cos(bearing), sin(bearing));
    const weather *now = &light->sky.now.conditions;
    // A picture from outside the air has none of it.
    double within = frm->view.orthographic_m == 0 && frm->look.block_m <= 0;
    double falling_per_m = (RAIN_PER_M * now->amounts.rain + SNOW_PER_M * now->amounts.snow) *
                           ramp(now->cloud_top_m, 0.5 * now->cloud_top_m, light->sky.now.height_m);
    put4(block->scarp_fog, within * now->fog_per_m, 1 / now->fog_scale_m,
         frm->view.eye_m.y - light->sky.base_m - now->fog_base_m, within * falling_per_m);
    memcpy(block->scarp_curvature, &frm->mesh->curve.terms, sizeof block->scarp_curvature);
    block->scarp_dip = dip_sine(light, frm);
    block->scarp_dark = 0.6F * day->night;
    block->scarp_is_map = is_map(&frm->look);
}

rgb scene_light_key(const scene_light *light, double height_m) {
    return daylight_key(&light->sky.now.day, &light->sky.air, height_m) *
           light->block.scarp_exposure;
}

static float gain_of(double stops) {
    return (float)exp2(fmin(fmax(stops, -MOST_STOPS), MOST_STOPS));
}

void scene_light_expose(scene_light *light, gl_state *gl, double stops) {
    const sky_state *sky = &light->sky.now;
    struct scarp_scene *block = &light->block;
    float gain = block->scarp_exposure = gain_of(light->stops + stops);
    put(block->scarp_key_low, scene_light_key(light, 300), light->sky.base_m);
    put(block->scarp_key_high, scene_light_key(light, 300 + sky->relief_m), 1 / sky->relief_m);
    const rgb *plane = sky->day.ambient;
    for (int i = 0; i < 12; i++) {
        block->scarp_ambient[i / 4][i % 4] = gain * plane[i % 4][i / 4];
    }
    rgb on_slope = plane[3] + 0.7F * plane[1];
    for (int i = 0; i < 3; i++) {
        block->scarp_sky_mean[i] =
            gain * on_slope[i] * rgb_luminance(plane[3]) / rgb_luminance(on_slope);
        block->scarp_sky_lean[i] = rgb_luminance(plane[i]) / rgb_luminance(plane[3]);
    }
    state_send_block(gl, BLOCK_SCENE, block, sizeof *block);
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
        put4(light->block.scarp_shadow_maps[i], mapping[2] + shift, mapping[3] + shift, mapping[0],
             mapping[1]);
        // With a long lens, the window is not centred on the eye.
        scarp_vec2 centre_m = levels[index].wanted.centre_m;
        light->block.scarp_shadow_centres[i] = (float)(centre_m.x - frm->view.eye_m.x) * mapping[0];
        light->block.scarp_shadow_centres[2 + i] =
            (float)(centre_m.z - frm->view.eye_m.z) * mapping[1];
        light->shadows[i] = all->levels[index].shadow;
    }
}

// Keeps the fires that look brightest, brightest first. Returns that one, or NULL.
static const scarp_fire *put_fires(scene_light *light, const frame *frm) {
    const scarp_fire *brightest = NULL;
    struct scarp_scene *block = &light->block;
    double seen[LIT_FIRES] = {0};
    // Daylight drowns a fire, unless the exposure is raised for a dark place such as a cave.
    float shown = fmaxf(light->sky.now.day.fire * gain_of(light->stops + frm->look.exposure_stops),
                        ramp(1, 3, frm->look.exposure_stops));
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
            memcpy(block->scarp_fires[place], block->scarp_fires[place - 1],
                   sizeof block->scarp_fires[0]);
        }
        seen[place] = rank;
        brightest = place == 0 ? fire : brightest;
        put4(block->scarp_fires[place], at_m.x, at_m.y, at_m.z, power);
        block->scarp_fire_count += block->scarp_fire_count < LIT_FIRES;
    }
    for (int i = 0; i < block->scarp_fire_count; i++) {
        float *fire = block->scarp_fires[i];
        light->fire_reach_m = fmaxf(light->fire_reach_m,
                                    glm_vec3_norm(fire) + sqrtf(fire[3] / (float)FAINTEST_LIGHT));
    }
    return brightest;
}

static void put_cast_shadows(scene_light *light, const frame *frm, const scarp_fire *brightest) {
    quality_settings quality = quality_of(frm->look.quality);
    shadow_request wanted = {.size_texels = frm->look.map ? 0 : quality.cascade_texels,
                             .near_radius_m = quality.cascade_m,
                             .radius_ratio = quality.cascade_ratio,
                             .key = light->sky.now.day.key};
    // The cascades take a third of a software rasteriser's frame, so there they follow in steps.
    if (frm->gl->is_software && frm->is_moving && frm->number % 4 != 0 &&
        vec3_dot(wanted.key, light->cast.wanted.key) > cos(MOST_KEY_LAG_RAD)) {
        wanted.key = light->cast.wanted.key;
    }
    float *fire = light->block.scarp_fires[0];

    if (brightest && fire[3] > FAINTEST_LIGHT && glm_vec3_norm(fire) < FIRE_SHADOW_SEEN_M) {
        // A point in the flame that does not flicker, so that the cube can be kept.
        wanted.fire_m = brightest->foot_m;
        wanted.fire_m.y += brightest->diameter_m / frm->view.exaggeration;
        wanted.fire_radius_m = FIRE_SHADOW_M;
    }
    shadow_maps_follow(&light->cast, frm->gl, &frm->view, &wanted, &light->block);
}

void scene_light_update(scene_light *light, const frame *frm, const material_cache *materials) {
    light->block = (struct scarp_scene){0};
    light->fire_reach_m = 0;
    light->shadows[0] = light->shadows[1] = 0;
    put_air(light, frm);
    const sky_state *sky = &light->sky.now;
    light->stops = frm->look.block_m > 0   ? BLOCK_STOPS
                   : frm->look.no_metering ? 0
                                           : glare_stops(&sky->tables, sky->day.sun,
                                                         light->block.scarp_dip, &frm->view);
    put_shadow_maps(light, frm, materials);
    put_cast_shadows(light, frm, put_fires(light, frm));
}

void scene_light_bind(const scene_light *light, gl_state *gl) {
    state_bind_block(gl, BLOCK_SCENE);
    bind_texture(gl, UNIT_HAZE, light->sky.haze_table);
    bind_texture(gl, UNIT_NEAR_SHADOW, light->shadows[0]);
    bind_texture(gl, UNIT_FAR_SHADOW, light->shadows[1]);
    shadow_maps_bind(&light->cast, gl);
}

void scene_light_free(scene_light *light, gl_state *gl) {
    shadow_maps_free(&light->cast, gl);
    sky_light_free(&light->sky);
}
