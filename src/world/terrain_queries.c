// The query calls of scarp/terrain.h.
#include "base/angles.h"
#include "base/box.h"
#include "base/status.h"
#include "world/height_boxes.h"
#include "world/queries/ray.h"
#include "world/queries/surface.h"
#include "world/terrain_internal.h"

static triangle_plane ground_at(scarp_terrain *terrain, scarp_vec2 at_m) {
    return terrain_inside_hole_m(terrain, at_m) > 0 ? (triangle_plane){NAN, NAN, NAN}
                                                    : surface_at(&terrain->cache, at_m);
}

void scarp_terrain_set_queries_wait(scarp_terrain *terrain, bool wait) {
    terrain->cache.waits = wait;
}

double scarp_terrain_height_m(scarp_terrain *terrain, scarp_vec2 at_m) {
    return ground_at(terrain, at_m).height_m;
}

scarp_vec3 scarp_terrain_normal(scarp_terrain *terrain, scarp_vec2 at_m) {
    return surface_normal(ground_at(terrain, at_m), &terrain->source);
}

double scarp_terrain_slope_deg(scarp_terrain *terrain, scarp_vec2 at_m) {
    triangle_plane plane = ground_at(terrain, at_m);
    scarp_vec3 normal = surface_normal(plane, &terrain->source);
    return isnan(plane.height_m) ? NAN
                                 : atan2(hypot(normal.x, normal.z), normal.y) / RADIANS_PER_DEGREE;
}

void scarp_terrain_set_sea(scarp_terrain *terrain, double level_m) {
    terrain->sea_m = level_m;
}

/// Water runs faster with the root of its fall, as in Chézy's formula.
static scarp_vec2 with_speed(scarp_terrain *terrain, scarp_vec2 at_m, scarp_vec2 downstream) {
    if (downstream.x == 0 && downstream.z == 0) {
        return downstream;
    }
    scarp_vec3 normal = scarp_terrain_normal(terrain, at_m);
    double fall = (normal.x * downstream.x + normal.z * downstream.z) / normal.y;
    double speed_m_s = 0.5 + 4 * sqrt(clamp(fall, 0, 0.4));
    return (scarp_vec2){speed_m_s * downstream.x, speed_m_s * downstream.z};
}

scarp_cover scarp_terrain_cover(scarp_terrain *terrain, scarp_vec2 at_m) {
    double sea_m = terrain->sea_m;
    bool is_mapped = terrain_has_features(terrain) && fabs(at_m.x) + fabs(at_m.z) < 1e14;
    bool may_be_wet = !isnan(sea_m) || terrain_has_cover(terrain) || is_mapped;
    double ground_m = may_be_wet ? scarp_terrain_height_m(terrain, at_m) : NAN;
    scarp_cover found = terrain_cover_at(terrain, at_m, ground_m);
    scarp_feature_query near = {.area_m = segment_bounds_m(at_m, at_m, FEATURE_REACH_M)};
    if (is_mapped && !isnan(ground_m) &&
        (terrain->cache.waits || features_are_ready(&terrain->features, near))) {
        mapped_water water = features_water_at(&terrain->features, at_m);
        found.is_inland = water.is_dry_land;
        sea_m = water.is_dry_land ? NAN : sea_m;
        if (water.level_m > fmax(found.lake_m, ground_m)) {
            found.lake_m = water.level_m;
            found.flow_m_s = water.downstream;
        }
    }
    found.flow_m_s = with_speed(terrain, at_m, found.flow_m_s);
    found.water_m = fmax(found.lake_m, ground_m <= sea_m ? sea_m : NAN);
    return found;
}

scarp_status scarp_terrain_read(scarp_terrain *terrain, int level, scarp_box box, float *heights_m,
                                scarp_error *error) {
    if (level < terrain->source.finest_level || level > COARSEST_LEVEL) {
        return fail(error, SCARP_BAD_ARGUMENT, "level must be from %d to %d",
                    terrain->source.finest_level, COARSEST_LEVEL);
    }
    if (box_is_empty(box)) {
        return SCARP_OK;
    }
    if (!box_equals(box, box_intersect(box, box_grow((scarp_box){0}, TEXEL_LIMIT))) ||
        box_width(box) > INT32_MAX / box_height(box)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "box must be within 2^60 texels of 0, and hold fewer than 2^31");
    }
    if (!heights_m) {
        return fail(error, SCARP_BAD_ARGUMENT, "heights_m is NULL");
    }
    read_padded(&terrain->source, level, box, heights_m);
    terrain_cut_holes(terrain, level, box, heights_m);
    return SCARP_OK;
}

bool scarp_terrain_cast_ray(scarp_terrain *terrain, scarp_vec3 from_m, scarp_vec3 direction,
                            double reach_m, scarp_hit *hit) {
    // A hole is a shaft with no bottom. A ray that meets the ground in one goes on by sphere
    // tracing (Hart 1996) until it leaves the shaft, through its wall or its mouth.
    const double least_step_m = 0.01;
    double length = hypot(hypot(direction.x, direction.z), direction.y);
    double level_share = hypot(direction.x, direction.z) / length;
    reach_m = reach_m > REACH_LIMIT_M ? REACH_LIMIT_M : reach_m;
    scarp_hit found;
    for (double gone_m = 0;
         cast_ray(&terrain->cache, from_m, direction, reach_m - gone_m, true, &found);) {
        found.distance_m += gone_m;
        double inside_m = terrain_inside_hole_m(terrain, (scarp_vec2){found.at_m.x, found.at_m.z});
        if (inside_m <= 0) {
            if (hit) {
                *hit = found;
            }
            return true;
        }
        double step_m = fmax(inside_m, least_step_m) / level_share;
        gone_m = found.distance_m + step_m;
        from_m = vec3_step(found.at_m, direction, step_m / length);
    }
    return false;
}

bool cast_ray_cell_by_cell(scarp_terrain *terrain, scarp_vec3 from_m, scarp_vec3 direction,
                           double reach_m, scarp_hit *hit) {
    return cast_ray(&terrain->cache, from_m, direction, reach_m, false, hit);
}

bool scarp_terrain_line_of_sight(scarp_terrain *terrain, scarp_vec3 from_m, scarp_vec3 to_m) {
    scarp_vec3 line_m = {to_m.x - from_m.x, to_m.y - from_m.y, to_m.z - from_m.z};
    double length_m = hypot(hypot(line_m.x, line_m.z), line_m.y);
    from_m.y += 1e-3; // So that an end on the surface is clear of it.
    scarp_vec3 direction = length_m > 0 ? line_m : (scarp_vec3){0, 1, 0};
    return length_m <= REACH_LIMIT_M &&
           !scarp_terrain_cast_ray(terrain, from_m, direction, length_m, NULL);
}
