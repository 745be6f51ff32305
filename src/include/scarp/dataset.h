/// Elevation files and packs, opened as sources. Needs no GL.
#ifndef SCARP_DATASET_H
#define SCARP_DATASET_H

#include <scarp/features.h>
#include <scarp/globe.h>

typedef struct scarp_dataset scarp_dataset;

typedef enum scarp_encoding {
    SCARP_ENCODING_GREY,
    SCARP_ENCODING_TERRAIN_RGB,
    SCARP_ENCODING_TERRARIUM,
} scarp_encoding;

/// A place on the data's own datum. North and east are positive.
typedef struct scarp_degrees {
    double latitude_deg, longitude_deg;
} scarp_degrees;

/// The terrain and the imagery may also be remote, and are then fetched as they are needed: the URL
/// of a {z}/{x}/{y} template, a TileJSON, a PMTiles or MBTiles archive or a cloud-optimised
/// GeoTIFF, or "earth" for an open service. Nothing else uses the network.
typedef struct scarp_dataset_desc {
    const char *const
        *paths; ///< A file, a pack, a folder or an archive of tiles, or several tiles.
    int path_count;
    const char *imagery_path; ///< A file, or a folder or an archive of tiles.
    scarp_vec2 spacing_m;     ///< Default: from the file.
    double height_scale;      ///< Metres per stored unit. Default: from the file.
    double height_offset_m;
    bool has_nodata;
    double nodata; ///< In stored units.
    int64_t raw_cols, raw_rows;
    bool big_endian, flip_rows;
    scarp_encoding encoding;
    scarp_reporter reporter;

    /// Web Mercator tiles make an endless terrain, whose origin is near `start` and whose metres
    /// are true at that latitude. Default: the tiles' own centre.
    bool has_start;
    scarp_degrees start;
    int max_zoom; ///< Of tiles, up to 22. Default: the finest that there is at the start.
    /// Takes only this region, which of a remote terrain is read whole, as if it were a file.
    bool has_bbox;
    scarp_degrees south_west, north_east;

    /// Vector tiles in the OpenMapTiles schema: a template, a TileJSON, a PMTiles or MBTiles
    /// archive, "earth" for an open service, or "none". Default: a pack's own, if it has any.
    const char *features_path;

    /// For a few samples, or for one pass such as an export: a file is read as they ask, and is not
    /// loaded or packed first. The dataset may then have no heights or imagery for a renderer, and
    /// no range or count of voids before `scarp_dataset_measure`. What this descriptor points to
    /// must outlive it.
    bool on_demand;
} scarp_dataset_desc;

typedef enum scarp_body {
    SCARP_BODY_UNKNOWN, ///< Not georeferenced, or only in local coordinates.
    SCARP_BODY_EARTH,
    SCARP_BODY_OTHER, ///< Such as the Moon or Mars.
} scarp_body;

/// The data itself, before voids are filled.
typedef struct scarp_dataset_info {
    int64_t cols, rows; ///< 0 by 0 if it is endless.
    scarp_vec2 spacing_m;
    double min_m, max_m; ///< Of valid samples.
    int64_t nodata_count;
    scarp_body body;      ///< What the data is georeferenced on.
    double body_radius_m; ///< At the equator; 0 if the body is unknown.
    /// The terrain is streamed, so its heights and voids are those of a coarse survey: around the
    /// start if it is endless.
    bool is_estimate;
} scarp_dataset_info;

/// Returns NULL on failure. Data too large for memory is first packed into the user's cache, and is
/// found there the next time. The reporter's `user` must outlive the dataset.
SCARP_API scarp_dataset *scarp_dataset_open(const scarp_dataset_desc *desc, scarp_error *error);
SCARP_API void scarp_dataset_close(scarp_dataset *dataset);

SCARP_API scarp_dataset_info scarp_dataset_describe(const scarp_dataset *dataset);

/// Finds the range and the voids of a dataset that was opened `on_demand`. Others have them
/// already.
SCARP_API scarp_status scarp_dataset_measure(scarp_dataset *dataset, scarp_error *error);

enum { SCARP_ATTRIBUTION_BYTES = 520 }; ///< The most that one takes, with its terminator.

/// The credit that the data's providers ask to have shown, as one line of UTF-8; or "".
SCARP_API const char *scarp_dataset_attribution(const scarp_dataset *dataset);

/// The heights, with enclosed voids filled. The source lives as long as the dataset.
SCARP_API const scarp_source *scarp_dataset_heights(const scarp_dataset *dataset);

/// The imagery, or NULL if there is none.
SCARP_API const scarp_source *scarp_dataset_imagery(const scarp_dataset *dataset);

/// The map features, for `scarp_terrain_desc`; or NULL if there are none, or their server failed.
SCARP_API const scarp_feature_source *scarp_dataset_features(const scarp_dataset *dataset);

/// The data itself at a point: a sample's own height on a sample, and that of the triangles between
/// them. NaN in a void and off the terrain. Fails only where a pack is damaged, or a
/// download does.
SCARP_API scarp_status scarp_dataset_sample(const scarp_dataset *dataset, scarp_vec2 at_m,
                                            double *height_m, scarp_error *error);

/// The same for `count` points in any order. It sorts them by place, so that a terrain that is not
/// in memory decodes each tile once. After a failure, some heights are not written.
SCARP_API scarp_status scarp_dataset_sample_points(const scarp_dataset *dataset,
                                                   const scarp_vec2 *points_m, size_t count,
                                                   double *heights_m, scarp_error *error);

/// The same for a box of samples within the terrain, north row first, in rows `stride` floats
/// apart.
SCARP_API scarp_status scarp_dataset_read(const scarp_dataset *dataset, scarp_box box,
                                          float *heights_m, ptrdiff_t stride, scarp_error *error);

/// The samples from the one nearest to an area's first corner to the one nearest to its last, or
/// all of them for zeros. It tells the reporter if the area reaches past the terrain.
SCARP_API scarp_status scarp_dataset_crop(const scarp_dataset *dataset, scarp_area crop_m,
                                          const scarp_reporter *reporter, scarp_box *box,
                                          scarp_error *error);

/// Both return false if the data is not georeferenced, or the point is further off the terrain than
/// the terrain is wide. They take about a microsecond.
SCARP_API bool scarp_dataset_to_degrees(const scarp_dataset *dataset, scarp_vec2 at_m,
                                        scarp_degrees *place);
SCARP_API bool scarp_dataset_from_degrees(const scarp_dataset *dataset, scarp_degrees place,
                                          scarp_vec2 *at_m);

/// How the map lies on its body around a point.
typedef struct scarp_location {
    scarp_degrees place;
    double north_yaw_deg; ///< The yaw of true north.
    scarp_globe globe;    ///< For a view whose eye is over that point.
} scarp_location;

/// Returns false if the data is not georeferenced. A point far off the terrain counts as a nearer
/// one. It is quick enough for every frame.
SCARP_API bool scarp_dataset_locate(const scarp_dataset *dataset, scarp_vec2 at_m,
                                    scarp_location *location);

/// Georeferencing: an affine transform and its coordinate reference system (CRS).
typedef struct scarp_georef {
    bool known;
    /// As GDAL has it: x = [0] + col * [1] + row * [2] and y = [3] + col * [4] + row * [5], with
    /// the first sample at col = row = 0.5.
    double transform[6];
    char *wkt; ///< NULL if the system is unknown.
} scarp_georef;

/// For a grid whose first sample is at `first_m`. Data with no georeferencing gives its own metres,
/// with north up. The text belongs to the dataset.
SCARP_API scarp_georef scarp_dataset_georef(const scarp_dataset *dataset, scarp_vec2 first_m,
                                            scarp_vec2 step_m);

typedef enum scarp_path_kind {
    SCARP_PATH_OTHER,
    SCARP_PATH_PACK,
    SCARP_PATH_REMOTE, ///< A URL, a template, "earth" or a PMTiles or MBTiles archive.
} scarp_path_kind;

SCARP_API scarp_path_kind scarp_dataset_path_kind(const char *path);

/// Gives `take` every file that opening `desc` would read: tiles in folders, imagery, sidecars and
/// the sources of a VRT. `take` returns false to cancel.
SCARP_API scarp_status scarp_dataset_list_files(const scarp_dataset_desc *desc,
                                                bool (*take)(void *user, const char *path),
                                                void *user, scarp_error *error);

/// A file appears whole or not at all, and never replaces the terrain that it is made from.
typedef struct scarp_save_desc {
    const char *path;
    double max_error_m; ///< How far a pack's heights may be from the data. Default: not at all.
    /// Optional. Level 0 of this is written instead of the dataset's own heights: give the
    /// `scarp_terrain_source` of a terrain on this dataset to bake its edits.
    const scarp_source *heights;
    scarp_reporter reporter;

    /// Only for an export. It takes the samples from the one nearest to the first corner to the one
    /// nearest to the last. Default: all of them.
    scarp_area crop_m;
    bool stretch; ///< A 16-bit export uses its full range, even where exact heights would fit.
    /// Only for an export to .tif. Level 0 of this source of floats on the dataset's grid, such as
    /// a viewshed, is written in place of heights, except in the data's voids.
    const scarp_source *layer;
    /// In place of `layer`: makes it from level 0 of the heights, as `scarp_slope_source` does.
    scarp_source (*derive)(const scarp_source *heights);
    bool in_bytes; ///< The layer runs from 0 to 255, and is rounded to bytes.
} scarp_save_desc;

/// Writes a pack, with the imagery and the features.
SCARP_API scarp_status scarp_dataset_pack(const scarp_dataset *dataset, const scarp_save_desc *desc,
                                          scarp_error *error);

/// The same straight from files, which are not held in memory or in the cache on the way.
SCARP_API scarp_status scarp_pack_files(const scarp_dataset_desc *from, const scarp_save_desc *desc,
                                        scarp_error *error);

/// Writes the heights in the format of the path's extension: .r32, .r16, .png or .tif.
SCARP_API scarp_status scarp_dataset_export(const scarp_dataset *dataset,
                                            const scarp_save_desc *desc, scarp_error *error);

#endif
