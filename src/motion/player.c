#include "base/angles.h"
#include "motion/prop_contact.h"

#include <scarp/motion.h>

static const double GROUND_GRIP_M_S2 = 18;
static const double AIR_GRIP_M_S2 = 4;
static const double UNSEEN_M_S = 0.01;
static const double FALL_LIMIT_M_S = 90;
static const double SLIDE_DRAG_PER_S = 0.6;
/// Slopes are judged across this much ground, so that a pebble is not a cliff.
static const double STANCE_M = 0.8;
/// The feet rise this far to get onto other ground, or from there onto the terrain.
static const double STEP_UP_M = 0.5;
static const double BODY_RADIUS_M = 0.3;
static const double BODY_HEIGHT_M = 1.8;
/// How fast a player leaves an obstacle that it has landed in.
static const double PUSH_OUT_M_S = 1.5;

/// The ground is all that is stood on but props. Its slope is measured, and theirs is known.
static double ground_under(const scarp_player *player, scarp_terrain *terrain, scarp_vec3 at_m) {
    double ground_m = scarp_terrain_height_m(terrain, (scarp_vec2){at_m.x, at_m.z});
    at_m.y = player->feet_m.y + STEP_UP_M;
    ground_m = player->underground && ground_m > at_m.y ? NAN : ground_m;
    if (player->other_ground) {
        ground_m = fmax(ground_m, player->other_ground(player->user, at_m));
    }
    double floor_m = player->floor_m;
    if (isfinite(player->swim_depth_m) && !player->underground) {
        floor_m = fmax(floor_m, scarp_terrain_cover(terrain, (scarp_vec2){at_m.x, at_m.z}).water_m -
                                    player->swim_depth_m);
    }
    return ground_m < floor_m ? floor_m : ground_m;
}

static prop_footing footing_at(const scarp_player *player, scarp_vec3 at_m) {
    return prop_footing_at(player, (scarp_vec3){at_m.x, player->feet_m.y, at_m.z}, STEP_UP_M);
}

static bool has_floor(const scarp_player *player, scarp_terrain *terrain, scarp_vec3 at_m) {
    return !isnan(ground_under(player, terrain, at_m)) || !isnan(footing_at(player, at_m).floor_m);
}

scarp_player scarp_player_make(scarp_terrain *terrain, scarp_vec2 at_m) {
    if (!isfinite(at_m.x) || !isfinite(at_m.z)) {
        at_m = (scarp_vec2){0, 0};
    }
    scarp_player player = {.feet_m = {at_m.x, 0, at_m.z},
                           .inertia = 0.9,
                           .deceleration_m_s2 = 10,
                           .walk_m_s = 2.5,
                           .run_m_s = 7,
                           .jump_m = 0.9,
                           .max_slope_deg = 45,
                           .floor_m = -INFINITY,
                           .swim_depth_m = 1.5};
    double ground_m = ground_under(&player, terrain, player.feet_m);
    player.on_ground = !isnan(ground_m);
    player.feet_m.y = player.on_ground ? ground_m : 0;
    return player;
}

/// With no other ground under them, feet that are below the terrain come up to it, as after an
/// edit.
static bool is_underground(const scarp_player *player, scarp_terrain *terrain) {
    scarp_vec3 at_m = player->feet_m;
    at_m.y += STEP_UP_M;
    if ((!player->other_ground && player->prop_count <= 0) ||
        scarp_terrain_height_m(terrain, (scarp_vec2){at_m.x, at_m.z}) <= at_m.y) {
        return false;
    }
    return (player->other_ground && !isnan(player->other_ground(player->user, at_m))) ||
           !isnan(footing_at(player, at_m).floor_m);
}

/// Points uphill, and is as long as the slope's tangent.
static scarp_vec2 gradient_under(const scarp_player *player, scarp_terrain *terrain,
                                 scarp_vec3 at_m) {
    double rise[2];
    for (int axis = 0; axis < 2; axis++) {
        scarp_vec3 stance_m = {axis ? 0 : STANCE_M, 0, axis ? STANCE_M : 0};
        double rise_m = ground_under(player, terrain, vec3_step(at_m, stance_m, 0.5)) -
                        ground_under(player, terrain, vec3_step(at_m, stance_m, -0.5));
        rise[axis] = isnan(rise_m) ? 0 : rise_m / STANCE_M;
    }
    return (scarp_vec2){rise[0], rise[1]};
}

static scarp_vec2 gradient_at_feet(const scarp_player *player, scarp_terrain *terrain) {
    prop_footing footing = footing_at(player, player->feet_m);
    bool is_on_prop = !isnan(footing.floor_m) &&
                      !(ground_under(player, terrain, player->feet_m) > footing.floor_m);
    return is_on_prop ? footing.gradient : gradient_under(player, terrain, player->feet_m);
}

static bool is_too_steep(const scarp_player *player, scarp_vec2 gradient) {
    return atan(hypot(gradient.x, gradient.z)) > player->max_slope_deg * RADIANS_PER_DEGREE;
}

/// Scales the horizontal velocity as one vector, which keeps its heading.
static void brake(scarp_player *player, double dt_s) {
    scarp_vec3 *velocity = &player->velocity_m_s;
    double speed_m_s = hypot(velocity->x, velocity->z);
    double left_m_s = speed_m_s - fmax(player->deceleration_m_s2, 0) * dt_s;
    if (player->braking != SCARP_BRAKING_LINEAR) {
        left_m_s = speed_m_s * pow(clamp(player->inertia, 0, 1), 60 * dt_s);
        left_m_s = left_m_s < UNSEEN_M_S ? 0 : left_m_s;
    }
    velocity->x = left_m_s > 0 ? velocity->x * left_m_s / speed_m_s : 0;
    velocity->z = left_m_s > 0 ? velocity->z * left_m_s / speed_m_s : 0;
}

/// The wish direction, as Quake calls it: where the controls point, no longer than 1, so that a
/// diagonal is not faster.
static scarp_vec3 wish_direction(const scarp_controls *controls) {
    frame_axes axes = axes_of(controls->yaw_deg, controls->fly ? controls->pitch_deg : 0);
    scarp_vec3 wish = {0, controls->fly ? clamp(controls->rise, -1, 1) : 0, 0};
    wish = vec3_step(wish, axes.ahead, clamp(controls->forward, -1, 1));
    wish = vec3_step(wish, axes.right, clamp(controls->strafe, -1, 1));
    return vec3_step((scarp_vec3){0}, wish, 1 / fmax(1, sqrt(vec3_dot(wish, wish))));
}

/// Moves the horizontal velocity toward `wanted_m_s` by at most `most_m_s`.
static void steer(scarp_vec3 *velocity, scarp_vec3 wanted_m_s, double most_m_s) {
    scarp_vec3 difference = {wanted_m_s.x - velocity->x, 0, wanted_m_s.z - velocity->z};
    *velocity =
        vec3_step(*velocity, difference, fmin(1, most_m_s / hypot(difference.x, difference.z)));
}

static void slide(scarp_vec3 *velocity, scarp_vec2 gradient, double dt_s) {
    scarp_vec3 uphill = {gradient.x, 0, gradient.z};
    *velocity = vec3_step(*velocity, uphill, -GRAVITY_M_S2 * dt_s / (1 + vec3_dot(uphill, uphill)));
    velocity->x *= exp(-SLIDE_DRAG_PER_S * dt_s);
    velocity->z *= exp(-SLIDE_DRAG_PER_S * dt_s);
}

/// Applies steering, braking, sliding and jumping to the velocity.
static void accelerate(scarp_player *player, const scarp_controls *controls, scarp_terrain *terrain,
                       double dt_s) {
    scarp_vec3 *velocity = &player->velocity_m_s;
    scarp_vec2 gradient = player->on_ground ? gradient_at_feet(player, terrain) : (scarp_vec2){0};
    bool sliding = is_too_steep(player, gradient);
    bool has_grip = player->on_ground && !sliding;
    scarp_vec3 wish = wish_direction(controls);
    if (wish.x != 0 || wish.z != 0) {
        double speed_m_s = controls->run ? player->run_m_s : player->walk_m_s;
        steer(velocity, vec3_step((scarp_vec3){0}, wish, speed_m_s),
              (has_grip ? GROUND_GRIP_M_S2 : AIR_GRIP_M_S2) * dt_s);
    } else if (has_grip) {
        brake(player, dt_s);
    }
    if (sliding) {
        slide(velocity, gradient, dt_s);
    } else if (has_grip && controls->jump && player->jump_m > 0) {
        velocity->y = sqrt(2 * GRAVITY_M_S2 * player->jump_m);
        player->on_ground = false;
    }
}

/// Removes the part of the velocity that would, in this step, cross the nearest tangent of a circle
/// that lies `toward_m` from the feet. Returns whether the body was closing on it.
static bool slide_past(scarp_player *player, scarp_vec2 toward_m, double radius_m, double dt_s) {
    double distance_m = hypot(toward_m.x, toward_m.z);
    scarp_vec3 away = distance_m > 0
                          ? (scarp_vec3){-toward_m.x / distance_m, 0, -toward_m.z / distance_m}
                          : (scarp_vec3){1, 0, 0};
    double least_m_s = (radius_m + BODY_RADIUS_M - distance_m) / dt_s;
    double leaving_m_s = vec3_dot(player->velocity_m_s, away);
    double lacking_m_s = fmin(least_m_s, PUSH_OUT_M_S) - leaving_m_s;
    if (isfinite(least_m_s) && lacking_m_s > 0) {
        player->velocity_m_s = vec3_step(player->velocity_m_s, away, lacking_m_s);
    }
    return fmin(least_m_s, 0) - leaving_m_s > UNSEEN_M_S;
}

static void slide_past_obstacle(scarp_player *player, const scarp_scatter_item *obstacle,
                                double dt_s) {
    scarp_vec3 toward_m = vec3_step(obstacle->foot_m, player->feet_m, -1);
    if (obstacle->kind != SCARP_SCATTER_BUSH && !(STEP_UP_M - toward_m.y >= obstacle->height_m) &&
        !(toward_m.y > BODY_HEIGHT_M)) {
        slide_past(player, (scarp_vec2){toward_m.x, toward_m.z}, obstacle->radius_m, dt_s);
    }
}

typedef struct wall_slide {
    scarp_player *player;
    double dt_s;
    bool was_closing;
} wall_slide;

static void slide_past_wall(void *user, scarp_vec2 toward_m) {
    wall_slide *own = user;
    own->was_closing |= slide_past(own->player, toward_m, 0, own->dt_s);
}

/// Sliding along one wall may lead into another. In a sharp corner that has no end, so the body
/// stops.
static void slide_past_props(scarp_player *player, double dt_s) {
    scarp_vec3 *velocity = &player->velocity_m_s;
    for (int attempt = 0; attempt < 4; attempt++) {
        wall_slide own = {player, dt_s, false};
        upright_body body = {
            BODY_RADIUS_M, STEP_UP_M, BODY_HEIGHT_M, {velocity->x * dt_s, velocity->z * dt_s}};
        prop_find_walls(player, body, slide_past_wall, &own);
        if (!own.was_closing) {
            return;
        }
    }
    velocity->x = velocity->z = 0;
}

/// Removes the part of the velocity that would leave the data or climb a wall.
static void clip_velocity(scarp_player *player, scarp_terrain *terrain, double dt_s) {
    scarp_vec3 *velocity = &player->velocity_m_s;
    scarp_vec3 feet_m = player->feet_m;
    scarp_vec3 next_m = vec3_step(feet_m, *velocity, dt_s);
    if (ground_under(player, terrain, next_m) > feet_m.y) {
        scarp_vec2 gradient = gradient_under(player, terrain, next_m);
        scarp_vec3 uphill = {gradient.x, 0, gradient.z};
        double climb = vec3_dot(*velocity, uphill);
        if (climb > 0 && is_too_steep(player, gradient)) {
            *velocity = vec3_step(*velocity, uphill, -climb / vec3_dot(uphill, uphill));
            next_m = vec3_step(feet_m, *velocity, dt_s);
        }
    }
    if (!has_floor(player, terrain, next_m) && has_floor(player, terrain, feet_m)) {
        bool along_x = has_floor(player, terrain, (scarp_vec3){next_m.x, 0, feet_m.z});
        bool along_z = has_floor(player, terrain, (scarp_vec3){feet_m.x, 0, next_m.z});
        velocity->x = along_x ? velocity->x : 0;
        velocity->z = along_z && !along_x ? velocity->z : 0;
    }
}

static void walk(scarp_player *player, const scarp_controls *controls, scarp_terrain *terrain,
                 double dt_s) {
    accelerate(player, controls, terrain, dt_s);
    for (int i = 0; i < player->obstacle_count; i++) {
        slide_past_obstacle(player, &player->obstacles[i], dt_s);
    }
    slide_past_props(player, dt_s);
    clip_velocity(player, terrain, dt_s);
    scarp_vec3 *velocity = &player->velocity_m_s;
    scarp_vec3 *feet_m = &player->feet_m;
    feet_m->x += velocity->x * dt_s;
    feet_m->z += velocity->z * dt_s;
    prop_footing footing = footing_at(player, *feet_m);
    double ground_m = fmax(ground_under(player, terrain, *feet_m), footing.floor_m);
    if (isnan(ground_m)) {
        // Only flight leads here. There is nothing to land on, so the player hovers.
        velocity->y = 0;
        player->on_ground = true;
        return;
    }
    // The feet follow the ground down anything short of a ledge.
    double reach_m = 0.02 + 3 * hypot(velocity->x, velocity->z) * dt_s;
    if (player->on_ground && feet_m->y - ground_m <= reach_m) {
        velocity->y = fmin(ground_m - feet_m->y, reach_m) / dt_s;
        feet_m->y = ground_m;
        return;
    }
    double before_m_s = player->on_ground ? fmin(velocity->y, 0) : velocity->y;
    velocity->y = fmax(before_m_s - GRAVITY_M_S2 * dt_s, -FALL_LIMIT_M_S);
    double rise_m = (before_m_s + velocity->y) / 2 * dt_s;
    double headroom_m = footing.ceiling_m - BODY_HEIGHT_M - feet_m->y;
    if (rise_m > 0 && rise_m > headroom_m) {
        rise_m = fmax(headroom_m, 0);
        velocity->y = 0;
    }
    feet_m->y += rise_m;
    player->on_ground = feet_m->y <= ground_m;
    if (player->on_ground) {
        feet_m->y = ground_m;
        velocity->y = 0;
    }
}

static void fly(scarp_player *player, const scarp_controls *controls, scarp_terrain *terrain,
                double dt_s) {
    const double ceiling_m = 2e6;
    const double response_s = 0.2;
    scarp_vec3 *velocity = &player->velocity_m_s;
    // Speed in step with height makes the ground pass at the same rate on screen at any height.
    double ground_m = ground_under(player, terrain, player->feet_m);
    double height_m = fabs(player->feet_m.y - (isnan(ground_m) ? 0 : ground_m));
    double speed_m_s = (12 + 0.8 * fmin(height_m, 1e5)) * (controls->run ? 4 : 1);
    scarp_vec3 wish = wish_direction(controls);
    scarp_vec3 difference = vec3_step(vec3_step((scarp_vec3){0}, wish, speed_m_s), *velocity, -1);
    *velocity = vec3_step(*velocity, difference, -expm1(-dt_s / response_s));
    if (vec3_dot(wish, wish) == 0 && vec3_dot(*velocity, *velocity) < UNSEEN_M_S * UNSEEN_M_S) {
        *velocity = (scarp_vec3){0};
    }
    player->feet_m = vec3_step(player->feet_m, *velocity, dt_s);
    double free_m = player->feet_m.y;
    player->feet_m.y = fmax(fmin(free_m, ceiling_m), ground_under(player, terrain, player->feet_m));
    velocity->y = player->feet_m.y > free_m ? fmax(velocity->y, 0) : velocity->y;
    player->on_ground = false;
}

void scarp_player_step(scarp_player *player, const scarp_controls *controls, scarp_terrain *terrain,
                       double dt_s) {
    double sum = controls->forward + controls->strafe + controls->rise + controls->yaw_deg +
                 controls->pitch_deg + dt_s;
    if (!isfinite(sum) || dt_s <= 0) {
        return;
    }
    scarp_player next = *player;
    next.underground = is_underground(player, terrain);
    (controls->fly ? fly : walk)(&next, controls, terrain, fmin(dt_s, 0.1));
    if (isfinite(vec3_dot(next.feet_m, next.velocity_m_s))) {
        *player = next;
    }
}
