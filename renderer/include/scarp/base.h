/// What every part of Scarp shares: errors, points and boxes.
///
/// Axes are x east, y up and z south, in metres. Yaw is in degrees clockwise from north, and pitch
/// is positive upward. In every `_desc` struct, a zero field means its default.
///
/// A call that can fail takes a `scarp_error *`, last, and fills it in when it does. It returns
/// NULL if it makes a handle, -1 if it counts, and else a `scarp_status`. A call with no such
/// argument cannot fail: a `bool` or a NaN from it is an answer, such as "no hit" or "no ground".
/// Nothing prints or exits.
#ifndef SCARP_BASE_H
#define SCARP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SCARP_LINKAGE extern "C"
#else
#define SCARP_LINKAGE extern
#endif

#if defined(__GNUC__)
#define SCARP_API SCARP_LINKAGE __attribute__((visibility("default")))
#else
#define SCARP_API SCARP_LINKAGE
#endif

typedef enum scarp_status {
    SCARP_OK,
    SCARP_BAD_ARGUMENT, ///< The caller's mistake; the message names the field.
    SCARP_BAD_INPUT,    ///< A file's content is wrong, damaged or past a limit.
    SCARP_IO_FAILED,
    SCARP_NO_MEMORY,
    SCARP_UNSUPPORTED, ///< The driver or this build lacks something.
    SCARP_CANCELLED,
} scarp_status;

/// Filled in by a call that fails. Any `scarp_error *` argument may be NULL.
typedef struct scarp_error {
    scarp_status status;
    char message[512]; ///< One line: what, where, and what to do. Fields are named in it.
} scarp_error;

/// How long work talks to its caller. The callbacks are optional, and may come from any thread.
typedef struct scarp_reporter {
    void (*note)(void *user, const char *line); ///< A guess that was made, or a warning.
    bool (*progress)(void *user, const char *task, double share); ///< Return false to cancel.
    void *user;
} scarp_reporter;

/// A point or a vector in the world.
typedef struct scarp_vec3 {
    double x, y, z;
} scarp_vec3;

/// A point or a vector on the ground plane.
typedef struct scarp_vec2 {
    double x, z;
} scarp_vec2;

/// A rectangle of ground in metres.
typedef struct scarp_area {
    scarp_vec2 min, max;
} scarp_area;

/// A place on a grid.
typedef struct scarp_texel {
    int64_t x, z;
} scarp_texel;

/// A rectangle of texels that includes `min` and excludes `max`.
typedef struct scarp_box {
    scarp_texel min, max;
} scarp_box;

/// The library's version, as "MAJOR.MINOR.PATCH".
SCARP_API const char *scarp_version(void);

#endif
