// Makes small elevation files, and opens them while listening to what is said about them.
#pragma once

#include "support/run.h"

#include <SDL_atomic.h>
#include <math.h>
#include <scarp/dataset.h>

typedef struct listener {
    SDL_SpinLock lock;
    int note_count;
    char notes[4096];
} listener;

scarp_reporter listen_with(listener *heard);

/// Fails the test unless the file opens. `desc` needs no paths, and `heard` may be NULL.
scarp_dataset *open_terrain(const char *path, scarp_dataset_desc desc, listener *heard);

/// Fails the test unless the file is refused by its name, and with `cause` in the message.
void assert_refused(const char *path, scarp_dataset_desc desc, const char *cause);

/// The data itself at a sample.
double sample_at(const scarp_dataset *dataset, int64_t col, int64_t row);

/// One texel of a height source.
float texel_at(const scarp_source *source, int level, int64_t x, int64_t z);

/// A whole level of a source. The caller frees it.
void *read_level(const scarp_source *source, int level);

/// Rolling ground with roughness, in whole metres from 500 to 1500.
float rough_height_m(int64_t x, int64_t z);

/// A grid of `rough_height_m`. The caller frees it.
float *rough_grid(int64_t cols, int64_t rows);

/// Writes floats, and returns the options that read them 10 m apart.
scarp_dataset_desc write_floats(const char *path, const float *heights_m, int64_t cols,
                                int64_t rows);

/// Writes wall.asc: a plain at 100 m whose middle row is at 400 m. Samples are 0.002 degrees apart,
/// from 10 to 10.2 east and from 60.2 to 60 north.
void write_wall(void);

/// Makes the folders that `path` runs through.
void make_folders(const char *path);

/// Packs a file, or fails the test.
void pack_terrain(const char *path, scarp_dataset_desc desc, const char *pack, double max_error_m);
