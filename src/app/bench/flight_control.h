// The control of a flight: fixed work, which shares no code with the renderer. Timed between the
// frames, it shows how fast the machine itself was just then.
#pragma once

#include "app/common/gl/target.h"

/// Zeros give a control that sorts numbers on the calling thread.
typedef struct flight_control {
    target source, copy; ///< Of one that draws.
} flight_control;

/// A software driver's control draws, unless that would have to wait for `frames_overlap`.
bool flight_control_start(flight_control *control, bool frames_overlap, scarp_error *error);
void flight_control_stop(flight_control *control);

/// Runs it, and returns its time.
double flight_control_us(const flight_control *control);
