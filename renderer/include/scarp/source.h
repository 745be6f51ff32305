/// Where texels come from. A source describes one layer, heights or imagery, as a pyramid of grids.
///
/// Texel (x, z) of level L lies at `origin_m + (x, z) * spacing_m * 2^L`. Level 0 is the data's own
/// grid, higher levels are coarser, and levels below 0 hold invented detail. A coarser level may
/// pick every other texel of the one below, or filter it.
///
/// Between height texels the surface is made of triangles: the cell whose north-west corner is
/// (x, z) is cut from north-west to south-east if `x + z` is even, and the other way if it is odd.
#ifndef SCARP_SOURCE_H
#define SCARP_SOURCE_H

#include <scarp/base.h>

/// What is known of a box of one level without reading it.
typedef struct scarp_range {
    float min_m, max_m; ///< Enclose the box's surface at every level. min > max: no data at all.
    float error_m;      ///< No finer level is further than this from the asked level's surface.
} scarp_range;

typedef enum scarp_readiness {
    SCARP_READY,  ///< `fill` and `range` of the box will not wait, if they are called soon.
    SCARP_LATER,  ///< It is on its way. The box is asked for again in each update.
    SCARP_FAILED, ///< It cannot be had now. The box is asked for again after a growing pause.
} scarp_readiness;

/// Only `fill` is required. Every callback may be called from any thread, several at a time.
typedef struct scarp_source {
    /// Writes `box` of `level` to `texels`, north row first, with no padding. A height is a float
    /// in metres, NaN where there is no data. Imagery is four bytes, sRGB and alpha, with alpha 0
    /// where there is no data. Any level from `finest_level` to 30 may be asked for.
    void (*fill)(void *user, int level, scarp_box box, void *texels);
    void *user;

    scarp_vec2 spacing_m; ///< Of level 0. Default 1.
    scarp_vec2 origin_m;  ///< Of imagery; heights always start at (0, 0).

    /// The extent at level 0; 0 by 0 for an endless source. Boxes stay within
    /// `scarp_source_extent`. A coarse level's last texel may lie past the edge, and repeats it.
    int64_t cols, rows;

    int finest_level; ///< 0, or down to -20 for a source that invents detail.

    /// Optional. Answers without reading the whole box, or returns false if it cannot say.
    bool (*range)(void *user, int level, scarp_box box, scarp_range *range);

    /// Optional. A hint that `box` will soon be filled. It may block on a disk.
    void (*prefetch)(void *user, int level, scarp_box box);

    /// Optional. If anything changed since `*revision` (0 at first), advances it, sets `area_m` to
    /// enclose every texel that changed on the finest level, and returns true. Coarser levels may
    /// have changed up to two of their own texels further out. Every update calls it.
    bool (*changed)(void *user, uint64_t *revision, scarp_area *area_m);

    /// Optional, and used in place of `changed`: writes from 1 to `capacity` areas that together
    /// enclose the changes, and returns their number, or 0 if nothing changed. Neither may wait.
    int (*changed_areas)(void *user, uint64_t *revision, scarp_area *areas_m, int capacity);

    /// Optional, for a source that can be slow or fail. Starts to fetch what `box` needs, unless it
    /// has, and answers without waiting. With SCARP_FAILED it says why in `error`, which may be
    /// NULL. Coarse and near boxes are asked for first, and coarser ground stands in for what is
    /// not ready. A box that was not ready may still be filled, by a caller that wants to wait:
    /// `fill` then blocks, and where that fails writes the best that it has.
    scarp_readiness (*request)(void *user, int level, scarp_box box, scarp_error *error);

    /// Optional. A box that was answered SCARP_LATER is no longer wanted by whoever asked. Others
    /// who want the same ground go on asking. It must not wait.
    void (*cancel)(void *user, int level, scarp_box box);

    /// A terrain's paint, holes, lakes and clearings, and a dataset's place on the globe. Leave
    /// both NULL in a source of your own.
    const struct scarp_cover_source *cover;
    const struct scarp_provenance *provenance;
} scarp_source;

/// The texels that `level` has. An endless source has 2^60 on each side of zero.
SCARP_API scarp_box scarp_source_extent(const scarp_source *source, int level);

/// The metres between texels of `level`.
SCARP_API scarp_vec2 scarp_source_spacing_m(const scarp_source *source, int level);

/// A source of the slopes of `heights`, in degrees, which must outlive it. Level 0 has them by
/// Horn's method (1981). A texel of a coarser level has a slope a little above the median of those
/// that it covers, so steep ground stays steep from afar. Where that would need too many downloads,
/// it is NaN.
SCARP_API scarp_source scarp_slope_source(const scarp_source *heights);

/// The same for the way that the ground faces, in degrees clockwise from the grid's north. It is
/// NaN on level ground, and a coarser level has that of its own heights.
SCARP_API scarp_source scarp_aspect_source(const scarp_source *heights);

/// The same for brightness, from 1 to 255, under a sun 45 degrees high in the grid's north-west.
SCARP_API scarp_source scarp_hillshade_source(const scarp_source *heights);

#endif
