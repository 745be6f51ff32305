// The one who walks: a player on a fixed step, the camera at their eye, and the torch in their
// hand.
#pragma once

#include <scarp/motion.h>
#include <scarp/renderer.h>

enum { TICKS_PER_S = 120 };

/// All that one tick depends on, and so all that a recording holds.
typedef struct orders {
    scarp_controls controls;
    bool swims;
    double water_m; ///< The surface that carries a swimmer.
    bool places;
    scarp_vec3 place_m; ///< Where the feet are put before the tick. A NaN height is the ground's.
} orders;

typedef struct walker {
    scarp_terrain *terrain;
    scarp_player player;
    int64_t ticks;
    scarp_vec3 before_m; ///< The feet one tick ago.
    scarp_vec3 shown_m;  ///< The feet at the frame's time, between those two.
    scarp_flame flame;
    scarp_fire torch;
    bool holds_torch; ///< `torch` has been placed since the walker was.
    double stride;    ///< The phase of the hand's bob, in radians.
} walker;

walker walker_make(scarp_terrain *terrain, scarp_vec3 place_m, scarp_braking braking);

double walker_time_s(const walker *hero);

/// Whether a frame at `time_s` needs another tick first.
bool walker_is_behind(const walker *hero, double time_s);

void walker_tick(walker *hero, const orders *given);

/// Puts the view's eye where the walker is at `time_s`.
void walker_place_eye(walker *hero, double time_s, scarp_view *view);

/// Carries the torch to its place in the view, clear of the ground, and lets the flame feel it.
void walker_carry_torch(walker *hero, const scarp_view *view, const scarp_look *look, double dt_s);
