// Finds the lakes around an eye, and makes blocks of its buildings.
#include "world/features/feature_layer.h"

#include <stdlib.h>

#define RADIUS_M 1400.0
#define MAP_TEXEL_M 1.0
#define STOREY_M 3.0

/// Walls reach this far under the data's ground, which invented relief may lower.
#define FOOTING_M 6.0

enum { VERTEX_LIMIT = 3 << 19, CORNER_LIMIT = 256 };

typedef struct surveying {
    feature_layer *layer;
    neighbourhood *around;
} surveying;

static scarp_feature_query query_around(scarp_vec2 centre_m, scarp_feature_kind kind) {
    return (scarp_feature_query){kind, segment_bounds_m(centre_m, centre_m, RADIUS_M), MAP_TEXEL_M};
}

bool neighbourhood_request(void *layer, scarp_vec2 centre_m) {
    return features_are_ready(layer, query_around(centre_m, SCARP_FEATURE_LAKE));
}

static double apparent_size(scarp_area area_m, scarp_vec2 from_m) {
    double size_m = hypot(area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z);
    return size_m / (size_m + hypot((area_m.min.x + area_m.max.x) / 2 - from_m.x,
                                    (area_m.min.z + area_m.max.z) / 2 - from_m.z));
}

static void add_lake(void *context, const scarp_feature *piece) {
    const surveying *survey = context;
    neighbourhood *around = survey->around;
    mapped_lake lake = features_find_lake(survey->layer, piece, MAP_TEXEL_M);
    double size = isnan(lake.level_m) ? 0 : apparent_size(lake.area_m, around->centre_m);
    mapped_lake *least = NULL;
    for (mapped_lake *each = around->lakes; each < around->lakes + around->lake_count; each++) {
        if (each->level_m == lake.level_m && areas_touch(each->area_m, lake.area_m)) {
            each->area_m = area_enclose(each->area_m, lake.area_m);
            return;
        }
        double other = apparent_size(each->area_m, around->centre_m);
        least = other < size ? each : least;
        size = fmin(size, other);
    }
    if (around->lake_count < MAPPED_LAKE_LIMIT && !isnan(lake.level_m)) {
        around->lakes[around->lake_count++] = lake;
    } else if (least) {
        *least = lake;
    }
}

static bool reserve(neighbourhood *around, int count) {
    if (around->vertex_count + count > around->vertex_capacity &&
        around->vertex_count < VERTEX_LIMIT) {
        int capacity = 2 * (around->vertex_count + count);
        building_vertex *grown = realloc(around->vertices, (size_t)capacity * sizeof *grown);
        around->vertices = grown ? grown : around->vertices;
        around->vertex_capacity = grown ? capacity : around->vertex_capacity;
    }
    return around->vertex_count + count <= around->vertex_capacity;
}

typedef struct prism {
    neighbourhood *around;
    double foot_m, roof_m;
    int8_t tint;
} prism;

static building_vertex *add_vertex(const prism *own, scarp_vec2 at_m, double height_m) {
    neighbourhood *around = own->around;
    building_vertex *made = &around->vertices[around->vertex_count++];
    *made = (building_vertex){{(float)(at_m.x - around->centre_m.x), (float)height_m,
                               (float)(at_m.z - around->centre_m.z)},
                              (float)((own->roof_m - height_m) / STOREY_M),
                              .normal = {0, 127, 0},
                              .tint = own->tint};
    return made;
}

static void add_wall(const prism *own, scarp_vec2 from_m, scarp_vec2 to_m) {
    double length_m = hypot(to_m.x - from_m.x, to_m.z - from_m.z);
    for (int i = 0; i < 6 && length_m > 0; i++) {
        bool is_end = i == 2 || i == 4 || i == 5;
        bool is_top = i == 1 || i == 3 || i == 4;
        building_vertex *made =
            add_vertex(own, is_end ? to_m : from_m, is_top ? own->roof_m : own->foot_m);
        made->along_m = (float)(is_end ? length_m / 2 : -length_m / 2);
        made->normal[0] = (int8_t)(127 * (to_m.z - from_m.z) / length_m);
        made->normal[1] = 0;
        made->normal[2] = (int8_t)(127 * (from_m.x - to_m.x) / length_m);
    }
}

/// Positive for a clockwise turn.
static double turn_of(scarp_vec2 a, scarp_vec2 b, scarp_vec2 c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/// Ear clipping (Meisters 1975). It uses up the corners. A courtyard is roofed over.
static void add_roof(const prism *own, scarp_vec2 *corners_m, int count) {
    for (int tip = 0, tries = 0; count >= 3 && tries < count; tip = (tip + 1) % count, tries++) {
        scarp_vec2 a = corners_m[(tip + count - 1) % count];
        scarp_vec2 b = corners_m[tip];
        scarp_vec2 c = corners_m[(tip + 1) % count];
        bool is_ear = turn_of(a, b, c) >= 0;
        for (const scarp_vec2 *other = corners_m; other < corners_m + count && is_ear; other++) {
            is_ear = turn_of(a, b, *other) <= 0 || turn_of(b, c, *other) <= 0 ||
                     turn_of(c, a, *other) <= 0;
        }
        if (is_ear) {
            add_vertex(own, a, own->roof_m);
            add_vertex(own, c, own->roof_m);
            add_vertex(own, b, own->roof_m);
            count--;
            for (int i = tip; i < count; i++) {
                corners_m[i] = corners_m[i + 1];
            }
            tries = -1;
        }
    }
}

/// For the ring of the vertices from `first` up to `end`. Each outline is a building of its own.
static void add_block(const surveying *survey, const scarp_feature *building, int first, int end) {
    scarp_vec2 corners_m[CORNER_LIMIT];
    int count = 0;
    double low_m = INFINITY;
    double high_m = -INFINITY;
    double turn = 0;
    for (int i = first; i + 1 < end; i += (end - first) / CORNER_LIMIT + 1) {
        corners_m[count++] = vertex_at_m(building, i);
        turn += turn_of(corners_m[0], vertex_at_m(building, i), vertex_at_m(building, i + 1));
    }
    for (int i = 0; i < count && turn > 0; i += count / 5 + 1) {
        double ground_m = features_rough_height_m(survey->layer, corners_m[i]);
        low_m = fmin(low_m, ground_m);
        high_m = fmax(high_m, ground_m);
    }
    if (count < 3 || !(low_m <= high_m) || !reserve(survey->around, 9 * count)) {
        return;
    }
    // On a slope, the roof clears the ground on its upper side too.
    prism own = {survey->around, low_m - FOOTING_M,
                 fmax((low_m + high_m) / 2 + building->size_m, high_m + STOREY_M),
                 (int8_t)(texel_floor(37 * corners_m[0].x + 91 * corners_m[0].z) & 127)};
    for (int i = 0; i < count; i++) {
        add_wall(&own, corners_m[i], corners_m[(i + 1) % count]);
    }
    add_roof(&own, corners_m, count);
}

static void add_building(void *context, const scarp_feature *building) {
    for (int first = 0, end = 1; end <= building->vertex_count; end++) {
        if (end == building->vertex_count || building->vertices[end].starts) {
            add_block(context, building, first, end);
            first = end;
        }
    }
}

void neighbourhood_survey(void *layer, neighbourhood *around) {
    surveying survey = {layer, around};
    around->lake_count = around->vertex_count = 0;
    features_visit(layer, query_around(around->centre_m, SCARP_FEATURE_LAKE), add_lake, &survey);
    features_visit(layer, query_around(around->centre_m, SCARP_FEATURE_BUILDING), add_building,
                   &survey);
}
