// The first-person character: a player on a fixed time step, a camera and a torch.
#pragma once

#include <scarp/motion.h>
#include <scarp/renderer.h>

enum { TICKS_PER_S = 120 };

/// All that one tick depends on, and so all that a recording holds.
typedef struct tick_input {
    scarp_controls controls;
    bool swims;
    double water_m;   ///< The surface that carries a swimmer.
    bool is_anchored; ///< No slope is too steep to stand on.
    /// What may be run into, if it has a radius. Since a recording holds it, a replay depends
    /// neither on the look nor on where another release puts its trees.
    scarp_scatter_item obstacle;
    bool teleports;
    scarp_vec3
        teleport_m; ///< Where the feet are put before the tick. A NaN height is the ground's.
} tick_input;

typedef struct character {
    scarp_terrain *terrain;
    scarp_player player;
    int64_t ticks;
    scarp_vec3 before_m; ///< The feet one tick ago.
    scarp_vec3 shown_m;  ///< The feet at the frame's time, between those two.
    scarp_flame flame;
    scarp_fire torch;
    bool holds_torch; ///< `torch` has been placed since the last teleport.
    double bob_phase; ///< The phase of the hand's bob, in radians.
} character;

character character_make(scarp_terrain *terrain, scarp_vec3 feet_at_m, scarp_braking braking);

double character_time_s(const character *self);

/// Whether a frame at `time_s` needs another tick first.
bool character_is_behind(const character *self, double time_s);

void character_tick(character *self, const tick_input *input);

/// Puts the view's eye where the character is at `time_s`.
void character_place_eye(character *self, double time_s, scarp_view *view);

/// Carries the torch to its place in the view, clear of the ground, and steps the flame.
void character_carry_torch(character *self, const scarp_view *view, const scarp_look *look,
                           double dt_s);
