#include "world/flat_lakes.h"

#include "base/box.h"

#include <stdlib.h>

enum { MOST_TEXELS = 1 << 21, LEAST_LAKE_TEXELS = 30 };

#define LEAST_LAKE_M2 1e5
#define LEAST_HIGHER_SHARE 0.9
#define WATER_M 0.8

/// Whole metres make terraces of any plain, whose banks are one step high.
#define LEAST_WHOLE_BANK_M 1.5

typedef struct flat_search {
    int cols, rows;
    scarp_vec2 spacing_m;
    float *heights_m;
    bool *is_seen;
    int *patch; ///< The texels of the patch that was filled last.
} flat_search;

typedef struct flat_patch {
    int count, banks, higher_banks;
    double rise_m; ///< Summed over the banks.
} flat_patch;

static flat_patch flood_fill(flat_search *search, int start) {
    flat_patch found = {.count = 1};
    float flat_m = search->heights_m[start];
    search->patch[0] = start;
    search->is_seen[start] = true;
    for (int i = 0; i < found.count; i++) {
        for (int side = 0; side < 4; side++) {
            int x = search->patch[i] % search->cols + (side == 0) - (side == 1);
            int z = search->patch[i] / search->cols + (side == 2) - (side == 3);
            int next = z * search->cols + x;
            if (x < 0 || z < 0 || x == search->cols || z == search->rows) {
                continue;
            }
            float rise_m = search->heights_m[next] - flat_m;
            if (rise_m == 0 && !search->is_seen[next]) {
                search->is_seen[next] = true;
                search->patch[found.count++] = next;
            } else if (rise_m != 0 && isfinite(rise_m)) {
                found.banks++;
                found.higher_banks += rise_m > 0;
                found.rise_m += rise_m;
            }
        }
    }
    return found;
}

// A flat at 0 is the sea.
static bool is_lake(const flat_search *search, flat_patch found, float flat_m) {
    return flat_m != 0 && found.count >= LEAST_LAKE_TEXELS && found.banks > 0 &&
           found.count * search->spacing_m.x * search->spacing_m.z >= LEAST_LAKE_M2 &&
           found.higher_banks >= LEAST_HIGHER_SHARE * found.banks &&
           (flat_m != floorf(flat_m) || found.rise_m >= LEAST_WHOLE_BANK_M * found.banks);
}

static int mask_texel(double at, double from, double to) {
    return (int)clamp_i64(texel_floor((at - from) / (to - from) * LAKE_MASK_SIZE), 0,
                          LAKE_MASK_SIZE - 1);
}

// The ground within a texel of one of the patch's.
static scarp_area around_m(const flat_search *search, int index) {
    int x = search->patch[index] % search->cols;
    int z = search->patch[index] / search->cols;
    scarp_vec2 step_m = search->spacing_m;
    return (scarp_area){{(x - 1) * step_m.x, (z - 1) * step_m.z},
                        {(x + 1) * step_m.x, (z + 1) * step_m.z}};
}

static void make_lake(flat_lake *lake, const flat_search *search, int count) {
    *lake = (flat_lake){around_m(search, 0), search->heights_m[search->patch[0]] + WATER_M,
                        .texels = count};
    for (int i = 1; i < count; i++) {
        lake->area_m = area_enclose(lake->area_m, around_m(search, i));
    }
    scarp_area all = lake->area_m;
    for (int i = 0; i < count; i++) {
        scarp_area own = around_m(search, i);
        for (int z = mask_texel(own.min.z, all.min.z, all.max.z);
             z <= mask_texel(own.max.z, all.min.z, all.max.z); z++) {
            for (int x = mask_texel(own.min.x, all.min.x, all.max.x);
                 x <= mask_texel(own.max.x, all.min.x, all.max.x); x++) {
                lake->mask[z][x] = UINT8_MAX;
            }
        }
    }
}

// Takes a free place, or that of the smallest lake if this one is larger.
static void add_lake(flat_lakes *lakes, const flat_search *search, int count) {
    flat_lake *smallest = lakes->items;
    for (int i = 1; i < FLAT_LAKE_LIMIT; i++) {
        smallest = lakes->items[i].texels < smallest->texels ? &lakes->items[i] : smallest;
    }
    if (count > smallest->texels) {
        lakes->count += smallest->texels == 0;
        make_lake(smallest, search, count);
    }
}

static void add_all(flat_lakes *lakes, flat_search *search) {
    for (int i = 0; i + search->cols + 1 < search->cols * search->rows; i++) {
        const float *own_m = &search->heights_m[i];
        if (!search->is_seen[i] && *own_m == own_m[1] && *own_m == own_m[search->cols] &&
            *own_m == own_m[search->cols + 1]) {
            flat_patch found = flood_fill(search, i);
            if (is_lake(search, found, *own_m)) {
                add_lake(lakes, search, found.count);
            }
        }
    }
}

flat_lakes *flat_lakes_find(const scarp_source *heights) {
    int level = 0;
    scarp_box box = scarp_source_extent(heights, level);
    while ((double)box_width(box) * (double)box_height(box) > MOST_TEXELS) {
        box = scarp_source_extent(heights, ++level);
    }
    size_t count = (size_t)max_i64(box_area(box), 1);
    flat_search search = {(int)box_width(box),
                          (int)box_height(box),
                          scarp_source_spacing_m(heights, level),
                          malloc(count * sizeof(float)),
                          calloc(count, sizeof(bool)),
                          malloc(count * sizeof(int))};
    flat_lakes *lakes =
        search.heights_m && search.is_seen && search.patch ? calloc(1, sizeof *lakes) : NULL;
    if (lakes) {
        heights->fill(heights->user, level, box, search.heights_m);
        add_all(lakes, &search);
    }
    free(search.heights_m);
    free(search.is_seen);
    free(search.patch);
    return lakes;
}

double flat_lakes_level_m(const flat_lakes *lakes, scarp_vec2 at_m) {
    for (int i = 0; lakes && i < lakes->count; i++) {
        const flat_lake *own = &lakes->items[i];
        scarp_area all = own->area_m;
        if (areas_touch(all, (scarp_area){at_m, at_m}) &&
            own->mask[mask_texel(at_m.z, all.min.z, all.max.z)]
                     [mask_texel(at_m.x, all.min.x, all.max.x)]) {
            return own->level_m;
        }
    }
    return NAN;
}
