#include "scatter/atlas.h"

static void put(atlas *sheet, int index, int x, int y, const vec3 colour, float tone) {
    if (x < 0 || y < 0 || x >= TILE_TEXELS || y >= TILE_TEXELS) {
        return;
    }
    uint8_t *texel = sheet->texels[index / TILE_COLUMNS * TILE_TEXELS + y]
                                  [index % TILE_COLUMNS * TILE_TEXELS + x];
    for (int i = 0; i < 3; i++) {
        texel[i] = (uint8_t)glm_clamp(255 * colour[i] * tone, 0, 255);
    }
    texel[3] = 255;
}

/// A curved line that is widest at `belly` of its length. Sizes are in tiles.
typedef struct stroke {
    tile on;
    vec2 from;
    float angle, curl; ///< Clockwise from up, and its change by the end, in radians.
    float length, radius, belly;
    vec3 colour;
    float tones[2]; ///< At the start and at the end.
} stroke;

static void stroke_point(const stroke *line, float share, vec2 out) {
    float angle = line->angle + 0.5F * line->curl * share;
    out[0] = line->from[0] + line->length * share * sinf(angle);
    out[1] = line->from[1] + line->length * share * cosf(angle);
}

static void draw(atlas *sheet, const stroke *line) {
    int dabs = 1 + (int)(line->length * TILE_TEXELS);
    for (int dab = 0; dab < dabs; dab++) {
        float share = ((float)dab + 0.5F) / (float)dabs;
        float width = share < line->belly ? share / line->belly : (1 - share) / (1 - line->belly);
        float radius = fmaxf(line->radius * TILE_TEXELS * width * (2 - width), 0.6F);
        float tone = glm_lerp(line->tones[0], line->tones[1], share);
        vec2 at;
        stroke_point(line, share, at);
        glm_vec2_scale(at, TILE_TEXELS, at);
        for (int y = (int)(at[1] - radius); y <= (int)(at[1] + radius); y++) {
            for (int x = (int)(at[0] - radius); x <= (int)(at[0] + radius); x++) {
                if (glm_vec2_distance2(at, (vec2){(float)x + 0.5F, (float)y + 0.5F}) <
                    radius * radius) {
                    put(sheet, (int)line->on, x, y, line->colour, tone);
                }
            }
        }
    }
}

// Side shoots along a stem, and needled twigs along each of those.
static void paint_bough(atlas *sheet, rng_state *rng) {
    enum { SHOOTS = 34 };
    draw(sheet,
         &(stroke){TILE_BOUGH, {0.5F, 0}, 0, 0, 0.9F, 0.012F, 0, {0.4F, 0.33F, 0.24F}, {1, 1}});
    for (int i = 0; i <= SHOOTS; i++) {
        float along = 0.05F + 0.8F * (float)i / SHOOTS;
        float side = i == SHOOTS ? 0.0F : i % 2 ? 1.0F : -1.0F;
        float tone = rng_uniform(rng, 0.8F, 1.15F);
        stroke shoot = {TILE_BOUGH,
                        {0.5F, along},
                        .curl = -0.3F * side,
                        .radius = 0.012F,
                        .colour = {0.41F, 0.55F, 0.33F},
                        .tones = {0.7F * tone, tone}};
        shoot.angle = side * rng_uniform(rng, 0.95F, 1.2F);
        shoot.length = fminf(1.5F * along, 0.66F * (1 - along)) * rng_uniform(rng, 0.7F, 1.05F);
        draw(sheet, &shoot);
        int twigs = (int)(shoot.length * 70);
        for (int k = 0; k < twigs; k++) {
            float share = (float)k / (float)twigs;
            stroke twig = shoot;
            stroke_point(&shoot, share, twig.from);
            twig.angle += (k % 2 ? 1.0F : -1.0F) * rng_uniform(rng, 0.5F, 0.9F);
            twig.length = (0.085F - 0.045F * share) * rng_uniform(rng, 0.6F, 1.1F);
            twig.radius = 0.0065F;
            twig.tones[0] = tone * (0.7F + 0.25F * share);
            twig.tones[1] = twig.tones[0] * rng_uniform(rng, 1.05F, 1.4F);
            draw(sheet, &twig);
        }
    }
}

// Bunches of leaves. Those painted first lie deepest, and are darkest.
static void paint_leaves(atlas *sheet, rng_state *rng) {
    enum { BUNCHES = 46, LEAVES = 22 };
    for (int i = 0; i < BUNCHES; i++) {
        float out = 0.4F * sqrtf(rng_uniform(rng, 0, 1));
        float turn = rng_uniform(rng, 0, 2 * GLM_PIf);
        for (int k = 0; k < LEAVES; k++) {
            float tone = (0.62F + 0.42F * (float)i / BUNCHES) * rng_uniform(rng, 0.8F, 1.2F);
            stroke leaf = {TILE_LEAVES,
                           .length = 0.042F,
                           .radius = 0.0115F,
                           .belly = 0.45F,
                           .colour = {0.54F, 0.68F, 0.3F},
                           .tones = {0.9F * tone, 1.05F * tone}};
            leaf.from[0] = 0.5F + out * sinf(turn) + rng_uniform(rng, -0.05F, 0.05F);
            leaf.from[1] = 0.5F + out * cosf(turn) + rng_uniform(rng, -0.05F, 0.05F);
            leaf.angle = turn + rng_uniform(rng, -1.6F, 1.6F);
            draw(sheet, &leaf);
        }
    }
}

// Blades are nearly grey, as they take the colour of the ground that they stand on.
static void paint_blades(atlas *sheet, rng_state *rng) {
    enum { BLADES = 60 };
    for (int i = 0; i < BLADES; i++) {
        float off = rng_uniform(rng, -1, 1);
        float tone = rng_uniform(rng, 0.7F, 1) + 0.3F * (float)i / BLADES;
        float straw = fmaxf(rng_uniform(rng, -2, 1), 0);
        stroke blade = {
            TILE_BLADES,
            {0.5F + 0.3F * off, 0.03F},
            .radius = 0.0058F,
            .belly = 0.15F,
            .colour = {0.5F + 0.2F * straw, 0.52F + 0.08F * straw, 0.48F + 0.1F * straw},
            .tones = {0.62F * tone, 1.35F * tone}};
        blade.length = (0.85F - 0.45F * off * off) * rng_uniform(rng, 0.35F, 1);
        blade.angle = 0.1F * off + rng_uniform(rng, -0.12F, 0.12F);
        blade.curl = rng_uniform(rng, -0.45F, 0.45F);
        draw(sheet, &blade);
    }
}

static void paint_solids(atlas *sheet, const noise_table *noise) {
    enum { MARGIN = 12 };
    for (int y = MARGIN; y < TILE_TEXELS - MARGIN; y++) {
        for (int x = MARGIN; x < TILE_TEXELS - MARGIN; x++) {
            if (y < TILE_TEXELS / 2) {
                float furrows = fabsf(
                    (float)noise->texels[4 * y % NOISE_TEXELS][7 * x % NOISE_TEXELS][0] / 255 -
                    0.5F);
                put(sheet, TILE_SOLIDS, x, y, (vec3){0.66F, 0.59F, 0.52F}, 0.6F + 2.4F * furrows);
            } else {
                const uint8_t *detail = noise->texels[11 * y % NOISE_TEXELS][6 * x % NOISE_TEXELS];
                const uint8_t *veins = noise->texels[2 * y % NOISE_TEXELS][x];
                float crack = fminf(fabsf((float)veins[2] - 128) / 14 + 0.7F, 1);
                put(sheet, TILE_SOLIDS, x, y, (vec3){0.5F, 0.5F, 0.48F},
                    (0.42F + (float)detail[1] / 210) * crack);
            }
        }
    }
}

void atlas_paint(atlas *sheet, const noise_table *noise) {
    rng_state rng = {0};
    paint_bough(sheet, &rng);
    paint_leaves(sheet, &rng);
    paint_blades(sheet, &rng);
    paint_solids(sheet, noise);
}

static float cross(const vec2 from, const vec2 a, const vec2 b) {
    return (a[0] - from[0]) * (b[1] - from[1]) - (a[1] - from[1]) * (b[0] - from[0]);
}

static void shade_texel(atlas *sheet, scatter_kind which, const shape_vertex *corners[3],
                        const vec3 shares, int x, int y) {
    vec4 mixed = {0};
    for (int i = 0; i < 3; i++) {
        const shape_vertex *own = corners[i];
        glm_vec4_muladds((vec4){own->uv[0], own->uv[1], own->place[2], own->shade}, shares[i],
                         mixed);
    }
    const uint8_t *texel = sheet->texels[(int)(mixed[1] * ATLAS_HEIGHT) % ATLAS_HEIGHT]
                                        [(int)(mixed[0] * ATLAS_WIDTH) % ATLAS_WIDTH];
    if (texel[3] && mixed[2] > sheet->nearest[y][x]) {
        sheet->nearest[y][x] = mixed[2];
        put(sheet, TILE_IMPOSTORS + (int)which, x, y, (vec3){texel[0], texel[1], texel[2]},
            sqrtf(mixed[3]) / 255);
    }
}

static void draw_triangle(atlas *sheet, scatter_kind which, const shape_vertex *corners[3]) {
    vec2 at[3];
    vec2 min = {TILE_TEXELS, TILE_TEXELS};
    vec2 max = {0, 0};
    for (int i = 0; i < 3; i++) {
        at[i][0] = TILE_TEXELS * (0.5F + 0.48F * corners[i]->place[0] / scatter_radius(which));
        at[i][1] = TILE_TEXELS * (0.02F + 0.96F * corners[i]->place[1]);
        glm_vec2_minv(min, at[i], min);
        glm_vec2_maxv(max, at[i], max);
    }
    glm_vec2_clamp(min, 4, TILE_TEXELS - 4);
    glm_vec2_clamp(max, 4, TILE_TEXELS - 4);
    float area = cross(at[0], at[1], at[2]);
    for (int y = (int)min[1]; area != 0 && y <= (int)max[1]; y++) {
        for (int x = (int)min[0]; x <= (int)max[0]; x++) {
            vec2 point = {(float)x + 0.5F, (float)y + 0.5F};
            vec3 shares = {cross(point, at[1], at[2]) / area, cross(point, at[2], at[0]) / area,
                           cross(point, at[0], at[1]) / area};
            if (glm_vec3_min(shares) >= 0) {
                shade_texel(sheet, which, corners, shares, x, y);
            }
        }
    }
}

void atlas_paint_impostor(atlas *sheet, scatter_kind which, const shape *near) {
    for (int i = 0; i < TILE_TEXELS * TILE_TEXELS; i++) {
        sheet->nearest[i / TILE_TEXELS][i % TILE_TEXELS] = -INFINITY;
    }
    for (int i = 0; i < near->triangle_count; i++) {
        const uint16_t *own = near->triangles[i];
        draw_triangle(sheet, which,
                      (const shape_vertex *[]){&near->vertices[own[0]], &near->vertices[own[1]],
                                               &near->vertices[own[2]]});
    }
}
