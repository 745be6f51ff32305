// The control of a flight: a fixed computation, which shares no code with the renderer. Timed
// between the frames, it shows how fast the machine itself was just then.
#pragma once

/// Runs it, and returns its wall time. That is so short that the thread is seldom interrupted.
double flight_control_us(void);
