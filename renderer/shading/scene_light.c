#include "shading/scene_light.h"

#include "gl/render_texture.h"

/// A flame's light at one metre, for each square metre of its outline. Set by eye, for the night's
/// exposure.
#define FIRE_LIGHT_PER_M2 420.0
#define FAINTEST_LIGHT 0.006

/// Objects get shadows from a level with texels of about this size, and from a much coarser one.
#define NEAR_SHELTER_TEXEL_M 1.5
enum { FAR_SHELTER_LEVELS = 4 };

static void put(float out[4], rgb colour, double last) {
    memcpy(out, &colour, 3 * sizeof *out);
    out[3] = (float)last;
}

static rgb as_lanes(double x, double y, double z) {
    return (rgb){(float)x, (float)y, (float)z, 0};
}

static void send_table(GLuint *texture, unit slot, const void *texels) {
    bind_texture(slot, *texture);
    if (!*texture) {
        *texture = canvas_texture(GL_RGBA32F, SKY_COLUMNS, SKY_ROWS, GL_CLAMP_TO_EDGE);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SKY_COLUMNS, SKY_ROWS, GL_RGBA, GL_FLOAT, texels);
}

void scene_light_follow_sun(scene_light *light, const frame *now, const biome *land) {
    if (!light->buffer) {
        glGenBuffers(1, &light->buffer);
        glBindBuffer(GL_UNIFORM_BUFFER, light->buffer);
        glBufferData(GL_UNIFORM_BUFFER, sizeof light->block, &light->block, GL_STREAM_DRAW);
        atmosphere_fill(&light->air);
    }
    light->base_m = fmax(land->low_m, land->sea_level_m);
    double relief_m = fmax(land->high_m - light->base_m, 1);
    double height_m = fmax(now->view.eye_m.y - light->base_m, 0);
    bool sun_moved = fabs(daylight_hour(now->look.time_h) - light->day.time_h) > 2e-3 ||
                     relief_m != light->relief_m;
    if (sun_moved) {
        light->relief_m = relief_m;
        light->day = daylight_at(&light->air, now->look.time_h, relief_m);
    }
    if (sun_moved || fabs(height_m - light->table_height_m) > 60 + 0.02 * height_m) {
        light->table_height_m = height_m;
        daylight_fill_sky(&light->day, &light->air, height_m, &light->tables);
        send_table(&light->sky_table, UNIT_SKY, light->tables.sky);
        send_table(&light->haze_table, UNIT_HAZE, light->tables.haze);
    }
}

static void put_daylight(scene_light *light, scarp_vec3 eye_m) {
    const time_of_day *day = &light->day;
    scene_block *block = &light->block;
    put(block->key, as_lanes(day->key.x, day->key.y, day->key.z), eye_m.y);
    put(block->key_low, daylight_key(day, &light->air, 300), light->base_m);
    put(block->key_high, daylight_key(day, &light->air, 300 + light->relief_m),
        1 / light->relief_m);
    for (int i = 0; i < 12; i++) {
        block->ambient[i / 4][i % 4] = day->ambient[i % 4][i / 4];
    }
    float thinning = daylight_haze_share(light->table_height_m);
    put(block->gas, GAS_PER_M * thinning, 1 / GAS_SCALE_M);
    double bearing = atan2(day->sun.z, day->sun.x);
    put(block->dust, as_lanes(DUST_PER_M * thinning, 1 / DUST_SCALE_M, cos(bearing)), sin(bearing));
    block->dark[0] = 0.6F * day->night;
}

static void put_shelters(scene_light *light, const frame *now, const coats *all) {
    const level *levels = now->heights->map.levels;
    int index = all->finest;
    while (index < all->coarsest && levels[index].spacing_m.x < NEAR_SHELTER_TEXEL_M) {
        index++;
    }
    for (int i = 0; i < 2 && all->finest <= all->coarsest; i++) {
        float mapping[4];
        level_mapping(&levels[index], now->view.eye_m, mapping);
        // A shelter's texel is twice as wide, and centred on the first of the two that it covers.
        float shift = 0.5F / (float)all->levels[index].size_texels;
        put(light->block.shelters[i], as_lanes(mapping[2] + shift, mapping[3] + shift, mapping[0]),
            mapping[1]);
        light->shelters[i] = all->levels[index].shelter;
        index =
            index + FAR_SHELTER_LEVELS < all->coarsest ? index + FAR_SHELTER_LEVELS : all->coarsest;
    }
}

// Keeps the fires that look brightest, brightest first.
static void put_fires(scene_light *light, const frame *now) {
    scene_block *block = &light->block;
    double seen[LIT_FIRES] = {0};
    for (int i = 0; now->look.fires && i < now->look.fire_count; i++) {
        const scarp_fire *fire = &now->look.fires[i];
        double tilt = fire->tilt_deg * PI / 180;
        double heading = fire->heading_deg * PI / 180;
        double half_m = 0.5 * fire->height_m;
        scarp_vec3 at_m = {fire->foot_m.x - now->view.eye_m.x + half_m * sin(tilt) * sin(heading),
                           fire->foot_m.y - now->view.eye_m.y + half_m * cos(tilt),
                           fire->foot_m.z - now->view.eye_m.z - half_m * sin(tilt) * cos(heading)};
        // The eye adapts to a fire that is wider than a torch, or it would see only white ground.
        double adaptation = pow(fmax(fire->diameter_m / 0.1, 1), -1.3);
        double power = FIRE_LIGHT_PER_M2 * light->day.fire * fire->brightness * fire->diameter_m *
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
        put(block->fires[place], as_lanes(at_m.x, at_m.y, at_m.z), power);
        light->fire_reaches_m[place] = (float)(distance_m + sqrt(power / FAINTEST_LIGHT));
    }
}

void scene_light_publish(scene_light *light, const frame *now, const coats *materials) {
    light->block = (scene_block){0};
    memset(light->fire_reaches_m, 0, sizeof light->fire_reaches_m);
    light->shelters[0] = light->shelters[1] = 0;
    put_daylight(light, now->view.eye_m);
    put_shelters(light, now, materials);
    put_fires(light, now);
    glBindBuffer(GL_UNIFORM_BUFFER, light->buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof light->block, &light->block, GL_STREAM_DRAW);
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

void scene_light_bind(const scene_light *light) {
    glBindBufferBase(GL_UNIFORM_BUFFER, SCENE_BLOCK_BINDING, light->buffer);
    bind_texture(UNIT_HAZE, light->haze_table);
    bind_texture(UNIT_NEAR_SHELTER, light->shelters[0]);
    bind_texture(UNIT_FAR_SHELTER, light->shelters[1]);
}

void scene_light_free(scene_light *light) {
    glDeleteBuffers(1, &light->buffer);
    glDeleteTextures(1, &light->sky_table);
    glDeleteTextures(1, &light->haze_table);
}
