// The options that place and aim a camera, which `view` and `render` share.
#pragma once

#include "app/common/scene/track.h"

typedef struct place_option {
    bool given;
    scarp_degrees degrees;
    const char *name; ///< In place of the degrees, or NULL.
} place_option;

typedef struct camera_options {
    option_numbers pose; ///< Of --camera.
    place_option place, target;
    option_numbers eye_m, altitude_m, look_deg;
    double lens_mm;
    option_numbers at_m; ///< Only of a standpoint.
} camera_options;

extern const option_row CAMERA_OPTIONS[];

/// Those for an eye that looks all around.
extern const option_row STANDPOINT_OPTIONS[];

/// The `parse` of an option whose field is a `place_option`.
bool read_place_option(const char *text, void *field);

/// Refuses options that contradict each other.
bool camera_options_check(const camera_options *options, scarp_error *error);

/// The same for a standpoint, which `what` needs.
bool camera_options_check_standpoint(const camera_options *options, const char *what,
                                     scarp_error *error);

/// Whether they say where the camera stands; how high it is; and where it looks.
bool camera_options_have_place(const camera_options *options);
bool camera_options_have_height(const camera_options *options);
bool camera_options_have_aim(const camera_options *options);

/// The scene's options, with the camera's place as the start of a remote terrain.
scene_options camera_options_start(const camera_options *options, scene_options given);

void camera_options_set_lens(const camera_options *options, scarp_view *view);

/// Changes what the options give of the scene's pose, and leaves the rest. With a place, all of
/// the pose is set. Looks up names, and warns of an eye under the ground.
bool camera_options_apply(const camera_options *options, scene *world, const track *route,
                          const scarp_reporter *reporter, scarp_error *error);

/// Finds where a standpoint's eye is over the data.
bool camera_options_stand(const camera_options *options, const scene *world, const track *route,
                          const scarp_reporter *reporter, scarp_vec3 *eye_m, scarp_error *error);
