// One configuration of the streaming benchmark: where its window goes and what its texels hold.
// All of it is exact arithmetic, so a seed gives the same bytes and calls on every machine.
#pragma once

#include "app/bench/stream_formats.h"
#include "gl/upload.h"

typedef enum stream_motion {
    MOTION_X, ///< Column strips.
    MOTION_Z, ///< Row strips.
    MOTION_DIAGONAL,
    MOTION_CIRCLE,
    MOTION_JITTER,   ///< Within the margin, so nothing is new.
    MOTION_TELEPORT, ///< Every level is replaced in every frame.
    MOTION_COUNT,
} stream_motion;

enum { STREAM_MAX_LEVELS = 16, STREAM_MAX_PERIOD = 4096 };

typedef struct stream_case {
    scarp_upload_method method;
    stream_format format;
    stream_motion motion;
    int size_texels, multiple_texels, levels;
    int speed_texels; ///< A frame, on the finest level; along each axis on the diagonal.
    texture_storage storage;
    int tile_texels; ///< Each upload is one tile of this side; 0 for strips.
} stream_case;

/// After how many frames the pattern of uploads repeats, or for the circle one lap. Coarse levels
/// that would take it past STREAM_MAX_PERIOD are left out.
int stream_case_period(const stream_case *config);

/// A path under way. It starts at (0, 0).
typedef struct stream_walk {
    scarp_texel at; ///< On the finest level.
    scarp_vec2 turned;
    uint64_t seed;
} stream_walk;

/// Scrambles 64 bits.
uint64_t stream_hash(uint64_t bits);

/// Advances by one frame.
void stream_walk_step(stream_walk *walk, const stream_case *config);

/// Writes the texels of `box`, tightly packed. Each depends on the seed and on its place alone.
/// Compressed blocks are random bits, which every one of these formats can decode.
void stream_fill(stream_format format, uint64_t seed, scarp_box box, void *texels);
