/// Elevation files and packs, opened as sources. Needs no GL.
#ifndef SCARP_DATASET_H
#define SCARP_DATASET_H

#include <scarp/source.h>

typedef struct scarp_dataset scarp_dataset;

typedef enum scarp_encoding {
    SCARP_ENCODING_GREY,
    SCARP_ENCODING_TERRAIN_RGB,
    SCARP_ENCODING_TERRARIUM,
} scarp_encoding;

/// How long work talks to its caller. The callbacks are optional, and may come from any thread.
typedef struct scarp_reporter {
    void (*note)(void *user, const char *line); ///< A guess that was made, or a warning.
    bool (*progress)(void *user, const char *task, double share); ///< Return false to cancel.
    void *user;
} scarp_reporter;

typedef struct scarp_dataset_desc {
    const char *const *paths; ///< A file, a pack, a folder of tiles, or several tiles.
    int path_count;
    const char *imagery_path;
    scarp_vec2 spacing_m; ///< Default: from the file.
    double height_scale;  ///< Metres per stored unit. Default: from the file.
    double height_offset_m;
    bool has_nodata;
    double nodata; ///< In stored units.
    int64_t raw_cols, raw_rows;
    bool big_endian, flip_rows;
    scarp_encoding encoding;
    scarp_reporter reporter;
} scarp_dataset_desc;

/// The data itself, before voids are filled.
typedef struct scarp_dataset_info {
    int64_t cols, rows;
    scarp_vec2 spacing_m;
    double min_m, max_m; ///< Of valid samples.
    int64_t nodata_count;
} scarp_dataset_info;

/// Returns NULL on failure.
SCARP_API scarp_dataset *scarp_dataset_open(const scarp_dataset_desc *desc, scarp_error *error);
SCARP_API void scarp_dataset_close(scarp_dataset *dataset);

SCARP_API scarp_dataset_info scarp_dataset_describe(const scarp_dataset *dataset);

/// The heights, with enclosed voids filled. The source lives as long as the dataset.
SCARP_API const scarp_source *scarp_dataset_heights(const scarp_dataset *dataset);

/// The imagery, or NULL if there is none.
SCARP_API const scarp_source *scarp_dataset_imagery(const scarp_dataset *dataset);

#endif
