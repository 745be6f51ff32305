/// A player who walks, jumps, slides, swims and flies, and a flame that leans with the air. Both
/// are plain values with no allocation and no GL, and the same steps always give the same result.
#ifndef SCARP_MOTION_H
#define SCARP_MOTION_H

#include <scarp/scatter.h>
#include <scarp/terrain.h>

/// How a player slows down. Either way the heading never bends.
typedef enum scarp_braking {
    SCARP_BRAKING_EXPONENTIAL, ///< Each step multiplies the velocity by `inertia^(60 dt)`.
    SCARP_BRAKING_LINEAR,      ///< The speed falls by `deceleration_m_s2`, to exactly zero.
} scarp_braking;

/// Start from `scarp_player_make`, and change any field between steps.
typedef struct scarp_player {
    scarp_vec3 feet_m, velocity_m_s;
    bool on_ground;

    scarp_braking braking;
    double inertia;           ///< From 0 to 1. Starts as 0.9.
    double deceleration_m_s2; ///< Starts as 10.
    double walk_m_s, run_m_s; ///< Start as 2.5 and 7.
    double jump_m;            ///< How high the feet rise. Starts as 0.9.
    double max_slope_deg;     ///< Steeper ground cannot be climbed, and is slid down. Starts as 45.
    double floor_m;           ///< The feet never go lower. Starts as minus infinity.

    /// Optional: other ground to stand on, such as a floor, a bridge or a cave. Returns the height
    /// of the highest at or below `at_m`, which is half a metre above the feet, or NaN for none.
    double (*other_ground)(void *user, scarp_vec3 at_m);
    void *user;
    /// Set by each step that has other ground: the feet were in a hole or under the terrain.
    /// There the player stops where the other ground ends.
    bool underground;

    /// Optional: upright cylinders that stop a walker, such as `scarp_scatter_list` gives for a few
    /// metres around. Bushes do not, nor what reaches less than half a metre above the feet.
    const scarp_scatter_item *obstacles;
    int obstacle_count;

    /// How far under the terrain's sea or a lake the feet float. Starts as 1.5; with infinity the
    /// player walks on the bed.
    double swim_depth_m;

    /// Optional: props whose triangles are floors, walls and ceilings for a walker, who is 1.8 m
    /// tall and steps up half a metre. Their floors count as other ground.
    const scarp_prop *props;
    int prop_count;
} scarp_player;

/// What the player is asked to do during a step.
typedef struct scarp_controls {
    double forward, strafe; ///< From -1 to 1; strafing is to the right.
    double rise;            ///< From -1 to 1, in flight.
    double yaw_deg, pitch_deg;
    bool run, jump;
    bool fly; ///< No gravity; forward follows the pitch, and speed grows with height above ground.
} scarp_controls;

/// A player at rest on the ground or in the water at `at_m`; at height 0 where there is neither.
SCARP_API scarp_player scarp_player_make(scarp_terrain *terrain, scarp_vec2 at_m);

/// Advances by `dt_s`, best a fixed 1/120, and at most 0.1. On foot, the player stops at the edge
/// of the data or of a hole. If an argument is not finite, nothing changes.
SCARP_API void scarp_player_step(scarp_player *player, const scarp_controls *controls,
                                 scarp_terrain *terrain, double dt_s);

/// Start from `scarp_flame_make`, and change any field between steps.
typedef struct scarp_flame {
    scarp_vec2 felt_m_s; ///< The flame's own motion over the ground, smoothed.
    double tau_s;        ///< Of that smoothing; at least 1 ms. Starts as 0.15.
    double gain;         ///< Of that motion against the wind; none unless positive. Starts as 1.
    double diameter_m;   ///< Of the burning bed. Starts as 0.1, a torch.
} scarp_flame;

SCARP_API scarp_flame scarp_flame_make(void);

/// Tells the flame that it was carried by `step_m` in `dt_s`. A step faster than 40 m/s is taken
/// for a teleport, and changes nothing; nor does one that is not finite or takes no time.
SCARP_API void scarp_flame_step(scarp_flame *flame, scarp_vec2 step_m, double dt_s);

/// The fire to draw, with no handle. Tilt and heading are steady; height and brightness puff with
/// `clock_s`.
SCARP_API scarp_fire scarp_flame_fire(const scarp_flame *flame, scarp_vec3 foot_m,
                                      scarp_vec2 wind_m_s, double clock_s);

#endif
