// Moves the camera as a map's is moved: by holding on to a point of the ground, or by gliding.
// It steers by teleporting, so a recording holds its moves.
#pragma once

#include "app/common/scene/scene.h"
#include "app/viewer/character.h"

/// Starts as zeros, but for the three pointers.
typedef struct map_camera {
    const scene *world;
    scarp_view *view; ///< Follows each move at once, so that the next event builds on it.
    tick_input *next;

    bool has_grip;
    scarp_vec3 grip_m;

    scarp_camera from, to;
    double glide_s, left_s; ///< No glide is under way unless some is left.
    bool lands;
} map_camera;

/// Stops any glide, and takes hold of the ground at a pixel. Returns false if that is sky.
bool map_camera_grip(map_camera *self, double x_px, double y_px);

/// Slides the camera level, so that the grip is at this pixel. False if it is seen too nearly
/// edge-on for that.
bool map_camera_pan(map_camera *self, double x_px, double y_px);
void map_camera_orbit(map_camera *self, double right_deg, double up_deg);

/// Each notch goes a share of the way to the ground at a pixel.
void map_camera_zoom(map_camera *self, double x_px, double y_px, int notches);

/// Comes much closer to a point, and looks down at it.
void map_camera_fly_to(map_camera *self, scarp_vec3 at_m);

/// Lands there, or else on the nearest edge of the data. False if there is no ground for that.
bool map_camera_stand_at(map_camera *self, scarp_vec2 at_m);

/// With `lands` it ends on foot.
void map_camera_glide(map_camera *self, scarp_camera to, bool lands);

/// Goes on with a glide, unless the player steers. Returns true as it lands.
bool map_camera_step(map_camera *self, double dt_s);
