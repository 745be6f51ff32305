#include "app/viewer/obstacle.h"

#include <math.h>

/// More than a body's radius and a tick's step, and with the widest boulder's radius added.
#define NEAR_M 0.5
#define SEARCH_M 2.0

/// Anything lower is stepped over, and must not hide a trunk beside it.
#define LOWEST_M 0.5

enum { MOST_FOUND = 16 };

scarp_scatter_item obstacle_near(scarp_scatter *scatter, const scarp_look *look,
                                 scarp_vec3 feet_m) {
    scarp_scatter_item nearest = {0};
    if (look->shading != SCARP_SHADING_FULL || look->map != SCARP_MAP_NONE || look->no_scatter) {
        return nearest;
    }
    scarp_area around_m = {{feet_m.x - SEARCH_M, feet_m.z - SEARCH_M},
                           {feet_m.x + SEARCH_M, feet_m.z + SEARCH_M}};
    scarp_scatter_item found[MOST_FOUND];
    int count = scarp_scatter_list(scatter, look, around_m, found, MOST_FOUND, NULL);
    double least_m = NEAR_M;
    for (int i = 0; i < count && i < MOST_FOUND; i++) {
        const scarp_scatter_item *own = &found[i];
        double gap_m = hypot(own->foot_m.x - feet_m.x, own->foot_m.z - feet_m.z) - own->radius_m;
        if (gap_m < least_m && own->kind != SCARP_SCATTER_BUSH && own->height_m > LOWEST_M) {
            least_m = gap_m;
            nearest = *own;
        }
    }
    return nearest;
}
