#include "harness.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>

void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static double read_clock_ms(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

double wall_ms() {
    return read_clock_ms(CLOCK_MONOTONIC);
}

/// By nearest rank, as Scarp's own is.
static double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[(values.size() - 1) / 2];
}

Run::Run(int argc, char **argv) {
    if (argc != 8 || sscanf(argv[7], "%dx%d", &width_px, &height_px) != 2) {
        fail("usage: DRIVER HEIGHTS.r32 SIZE SPACING PATH.csv DETAIL DEPTH.pfm WIDTHxHEIGHT");
    }
    size = atoi(argv[2]);
    spacing_m = strtof(argv[3], nullptr);
    detail = strtof(argv[5], nullptr);
    depth_path = argv[6];
    if (size < 65 || ((size - 1) & (size - 2)) != 0) {
        fail("SIZE must be 2^k + 1, and at least 65");
    }
    heights_m.resize(size_t(size) * size);
    if (!std::ifstream(argv[1], std::ios::binary)
             .read(reinterpret_cast<char *>(heights_m.data()),
                   std::streamsize(heights_m.size() * sizeof(float)))) {
        fail("cannot read the heights");
    }
    const auto [low, high] = std::minmax_element(heights_m.begin(), heights_m.end());
    far_m = 3 * (float(size) * spacing_m + *high - *low);

    std::ifstream csv(argv[4]);
    for (std::string line; getline(csv, line);) {
        Waypoint pose{};
        if (sscanf(line.c_str(), "%*f,%f,%f,%f,%f,%f", &pose.x, &pose.y, &pose.z, &pose.yaw_deg,
                   &pose.pitch_deg) == 5) {
            path.push_back(pose);
        }
    }
    if (path.size() < 2) {
        fail("the path needs two rows or more");
    }
}

void Run::open_context(bool core_profile) const {
    const auto query_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || count == 0) {
        fail("EGL lists no device");
    }
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    // clang-format off
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    // clang-format on
    EGLConfig config = nullptr;
    if (!eglInitialize(display, nullptr, nullptr) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) {
        fail("EGL has no pbuffer with a depth buffer");
    }
    eglBindAPI(EGL_OPENGL_API);
    const EGLint extent[] = {EGL_WIDTH, width_px, EGL_HEIGHT, height_px, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, extent);
    EGLContext context =
        eglCreateContext(display, config, EGL_NO_CONTEXT, core_profile ? core : nullptr);
    if (!eglMakeCurrent(display, surface, surface, context)) {
        fail("cannot make a GL context");
    }
}

void Run::fly(const std::function<void(const Waypoint &)> &draw) const {
    draw(path[0]);
    glFinish();
    const double first_frame_ms = wall_ms() - start_ms;
    std::vector<double> frames_ms;
    std::vector<double> cpus_ms;
    for (size_t row = 1; row < path.size(); row++) {
        const double frame_start_ms = wall_ms();
        const double cpu_start_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        draw(path[row]);
        glFinish();
        frames_ms.push_back(wall_ms() - frame_start_ms);
        cpus_ms.push_back(read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    printf(R"({"first_frame_ms": %.0f, "frame_ms": {"p50": %.4f}, "cpu_ms": {"p50": %.4f}, )"
           R"("peak_rss_mib": %.0f})",
           first_frame_ms, median(frames_ms), median(cpus_ms), double(usage.ru_maxrss) / 1024);
}

void Run::finish(bool upside_down) const {
    std::vector<float> depths(size_t(width_px) * height_px);
    glReadPixels(0, 0, width_px, height_px, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
    for (float &depth : depths) {
        depth = depth >= 1 ? 0 : float(NEAR_M / (1 - depth * (1 - double(NEAR_M) / far_m)));
    }
    std::ofstream pfm(depth_path, std::ios::binary);
    pfm << "Pf\n" << width_px << " " << height_px << "\n-1.0\n";
    for (int row = 0; row < height_px; row++) {
        const size_t first = size_t(upside_down ? height_px - 1 - row : row) * width_px;
        pfm.write(reinterpret_cast<const char *>(&depths[first]),
                  std::streamsize(width_px * sizeof(float)));
    }
    if (!pfm.flush()) {
        fail("cannot write the depth");
    }
    fflush(stdout);
    _Exit(EXIT_SUCCESS); // The engines' tear-down is slow, and no part of the race.
}
