#include "app/common/scene/landmarks.h"

#include "app/common/scene/height_grid.h"

#include <stdlib.h>

enum { RINGS = 5, LANDMARK_LIMIT = 20000 };

static const double RADII_M[RINGS] = {1400, 6000, 25000, 100000, 250000};

static const scarp_feature_source *map_of(const scene *world) {
    return world->dataset ? scarp_dataset_features(world->dataset) : NULL;
}

/// A ring on the network asks for the tiles that the ground has at that distance.
static scarp_feature_query ring_query(const scarp_feature_source *map, scarp_vec2 centre_m,
                                      int ring) {
    double radius_m = RADII_M[ring];
    return (scarp_feature_query){.area_m = {{centre_m.x - radius_m, centre_m.z - radius_m},
                                            {centre_m.x + radius_m, centre_m.z + radius_m}},
                                 radius_m / (map->is_slow ? 640 : 1024)};
}

bool landmarks_are_ready(const scene *world, scarp_vec2 centre_m) {
    const scarp_feature_source *map = map_of(world);
    bool are_ready = true;
    for (int ring = 0; ring < RINGS && map; ring++) {
        scarp_feature_query query = ring_query(map, centre_m, ring);
        are_ready &= map->request(map->user, &query);
    }
    return are_ready;
}

static void add(landmarks *self, landmark made, const char *name) {
    if (self->count == self->capacity) {
        int capacity = 2 * self->capacity + 64;
        landmark *grown = realloc(self->items, (size_t)capacity * sizeof *grown);
        if (!grown) {
            return;
        }
        self->items = grown;
        self->capacity = capacity;
    }
    SDL_utf8strlcpy(made.name, name, sizeof made.name);
    self->items[self->count++] = made;
}

typedef struct gathering {
    landmarks *list;
    scarp_feature_query query;
} gathering;

/// Each zoom has its own copy of a point, and each piece of a lake its name.
static void add_once(void *user, const scarp_feature *point) {
    const gathering *gather = user;
    landmarks *self = gather->list;
    scarp_vec2 at_m = point->area_m.min;
    double same_m =
        4 * gather->query.texel_m + (gather->query.kind == SCARP_FEATURE_SUMMIT ? 100 : 1500);
    for (int i = 0; i < self->count; i++) {
        const landmark *had = &self->items[i];
        if (fabs(had->at_m.x - at_m.x) < same_m && fabs(had->at_m.z - at_m.z) < same_m &&
            strcmp(had->name, point->name) == 0) {
            return;
        }
    }
    if (self->count < LANDMARK_LIMIT) {
        add(self,
            (landmark){gather->query.kind, at_m, point->vertices->y_m,
                       .dominance_m = point->size_m},
            point->name);
    }
}

static void add_area(landmarks *self, const scarp_feature_source *map, scarp_feature_query query) {
    for (query.kind = SCARP_FEATURE_SUMMIT; query.kind < SCARP_FEATURE_KINDS; query.kind++) {
        map->visit(map->user, &query, add_once, &(gathering){self, query});
    }
}

static void measure_dominance(landmarks *self) {
    const landmark *end = self->items ? self->items + self->count : NULL;
    for (landmark *own = self->items; own < end; own++) {
        double nearest_m2 = isnan(own->height_m) ? 500 * 500 : 1e10;
        for (const landmark *other = self->items; other < end && own->kind == SCARP_FEATURE_SUMMIT;
             other++) {
            double east_m = other->at_m.x - own->at_m.x;
            double south_m = other->at_m.z - own->at_m.z;
            double apart_m2 = east_m * east_m + south_m * south_m;
            nearest_m2 =
                other->height_m > own->height_m && apart_m2 < nearest_m2 ? apart_m2 : nearest_m2;
        }
        own->dominance_m = own->kind == SCARP_FEATURE_SUMMIT ? sqrt(nearest_m2) : own->dominance_m;
    }
}

void landmarks_add_map(landmarks *self, const scene *world, scarp_vec2 centre_m) {
    const scarp_feature_source *map = map_of(world);
    landmarks_are_ready(world, centre_m); // So that the tiles load side by side.
    for (int ring = 0; ring < RINGS && map; ring++) {
        add_area(self, map, ring_query(map, centre_m, ring));
    }
    measure_dominance(self);
}

void landmarks_add_whole_map(landmarks *self, const scene *world, scarp_vec2 centre_m) {
    const scarp_feature_source *map = map_of(world);
    if (map && !map->is_slow && !scene_is_endless(world)) {
        scarp_area area_m = source_area_m(scarp_terrain_source(world->terrain));
        add_area(self, map,
                 (scarp_feature_query){.area_m = area_m, fmax(area_m.max.x, area_m.max.z) / 25000});
    }
    landmarks_add_map(self, world, centre_m);
}

void landmarks_add_track(landmarks *self, const track *route) {
    for (int i = 0; i < route->point_count; i++) {
        const track_point *point = &route->points[i];
        add(self, (landmark){LANDMARK_OF_TRACK, point->at_m, NAN, .dominance_m = INFINITY},
            point->name);
    }
}
