// What the other renderers' drivers share: arguments, timing, and output that race.py reads.
// Usage of each: DRIVER HEIGHTS.r32 SIZE SPACING PATH.csv DETAIL DEPTH.pfm WIDTHxHEIGHT
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <functional>
#include <vector>

constexpr float FOV_DEG = 60, NEAR_M = 5, RADIANS_PER_DEGREE = 0.017453293F;

struct Waypoint {
    float x, y, z, yaw_deg, pitch_deg;
};

[[noreturn]] void fail(const char *why);

double wall_ms();

struct Run {
    double start_ms = wall_ms();
    int size = 0; ///< Samples a side: 2^k + 1.
    int width_px = 0, height_px = 0;
    float spacing_m = 0, far_m = 0;
    float detail = 0; ///< Each driver says what it means.
    const char *depth_path = nullptr;
    std::vector<float> heights_m; ///< North row first.
    std::vector<Waypoint> path;

    Run(int argc, char **argv);

    [[nodiscard]] float height_m(int col, int row) const {
        return heights_m[size_t(row) * size + col];
    }

    /// Makes a context with no display current, on the first device that EGL lists.
    void open_context(bool core_profile) const;

    /// Times `draw` at each pose and prints the figures. The first frame counts toward start-up.
    void fly(const std::function<void(const Waypoint &)> &draw) const;

    /// Writes the depth of the framebuffer that is bound for reading, and exits.
    [[noreturn]] void finish(bool upside_down) const;
};
