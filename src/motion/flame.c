#include "base/angles.h"

#include <scarp/motion.h>

static const double TELEPORT_M_S = 40;
static const double STILL_M_S = 0.01;
static const double MAX_TILT_DEG = 70;
static const double TORCH_DIAMETER_M = 0.1;

scarp_flame scarp_flame_make(void) {
    return (scarp_flame){.tau_s = 0.15, .gain = 1, .diameter_m = TORCH_DIAMETER_M};
}

void scarp_flame_step(scarp_flame *flame, scarp_vec2 step_m, double dt_s) {
    if (!(dt_s > 0) || !isfinite(dt_s) || !isfinite(flame->tau_s)) {
        return;
    }
    scarp_vec2 carried_m_s = {step_m.x / dt_s, step_m.z / dt_s};
    double speed_m_s = hypot(carried_m_s.x, carried_m_s.z);
    if (!(speed_m_s <= TELEPORT_M_S)) {
        return;
    }
    double share = -expm1(-dt_s / fmax(flame->tau_s, 1e-3));
    scarp_vec2 *felt_m_s = &flame->felt_m_s;
    felt_m_s->x += (carried_m_s.x - felt_m_s->x) * share;
    felt_m_s->z += (carried_m_s.z - felt_m_s->z) * share;
    if (speed_m_s < STILL_M_S && hypot(felt_m_s->x, felt_m_s->z) < STILL_M_S) {
        *felt_m_s = (scarp_vec2){0, 0};
    }
}

// Pritchard and Binding's correlation for pool fires: tan(tilt) / cos(tilt) = k.
static double tilt_deg(double air_m_s, double diameter_m) {
    double froude = air_m_s * air_m_s / (GRAVITY_M_S2 * diameter_m);
    double reynolds = air_m_s * diameter_m / 1.5e-5;
    double k = 0.666 * pow(froude, 0.333) * pow(reynolds, 0.117);
    double sine = 2 * k / (sqrt(1 + 4 * k * k) + 1); // The root, in a form that holds at k = 0.
    return fmin(asin(sine) / RADIANS_PER_DEGREE, MAX_TILT_DEG);
}

/// From -1 to 1. Weaker tones at unrelated rates keep the puffs from looking like a machine's.
static double puff(double cycles) {
    double phase = cycles * 360 * RADIANS_PER_DEGREE;
    return 0.6 * sin(phase) + 0.25 * sin(0.382 * phase + 1) + 0.15 * sin(2.236 * phase + 2);
}

scarp_fire scarp_flame_fire(const scarp_flame *flame, scarp_vec3 foot_m, scarp_vec2 wind_m_s,
                            double clock_s) {
    double diameter_m =
        flame->diameter_m > 0 ? clamp(flame->diameter_m, 1e-3, 1e3) : TORCH_DIAMETER_M;
    double gain = flame->gain > 0 && isfinite(flame->gain) ? flame->gain : 0;
    scarp_vec2 air_m_s = {wind_m_s.x - gain * flame->felt_m_s.x,
                          wind_m_s.z - gain * flame->felt_m_s.z};
    double speed_m_s = hypot(air_m_s.x, air_m_s.z);
    double swell = fabs(clock_s) < 1e12 ? puff(clock_s * 1.5 / sqrt(diameter_m)) : 0;
    scarp_fire fire = {.foot_m = foot_m,
                       .diameter_m = (float)diameter_m,
                       .height_m = (float)(2.8 * diameter_m * (1 + 0.18 * swell)),
                       .brightness = (float)(1 + 0.14 * swell)};
    if (speed_m_s > 0 && isfinite(speed_m_s)) {
        fire.tilt_deg = (float)tilt_deg(speed_m_s, diameter_m);
        fire.heading_deg = (float)wrap_deg(atan2(air_m_s.x, -air_m_s.z) / RADIANS_PER_DEGREE);
    }
    return fire;
}
