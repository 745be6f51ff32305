/// Terrain analysis: sight lines, skylines, viewsheds and hours of sun, on any source of heights.
/// It needs no GL, and every call but `destroy` is safe from any thread, several at a time.
///
/// Sight lines are tested wherever they cross a row or a column of samples, whichever they cross
/// more of. They step to coarser levels with distance: beyond 4,096 samples on a source with an
/// extent, and beyond 256 on one that is endless or has `request`.
#ifndef SCARP_ANALYSIS_H
#define SCARP_ANALYSIS_H

#include <scarp/dataset.h>

/// An eye over a terrain.
typedef struct scarp_observer {
    const scarp_source *heights;
    scarp_vec3 eye_m;
    scarp_location location; ///< At the eye. Default: a flat world, whose north is the grid's.
    /// No skyline is lower than the horizon of a plain at this height, which lies past the data.
    double plain_m;
    bool has_sea; ///< The plain is a sea, whose surface also stands for any lower ground.
    bool no_wait; ///< Coarser ground stands in for what a source with `request` does not have yet.
} scarp_observer;

typedef struct scarp_sighting {
    double azimuth_deg;   ///< From true north.
    double elevation_deg; ///< With curvature and refraction.
    double distance_m;    ///< Horizontal.
    double height_m;      ///< Of the point itself.
    double blocked_m;     ///< How far away the ground first hides it; NaN if it is in sight.
} scarp_sighting;

/// Looks at a point. The ground within `spare_m` of it does not count.
SCARP_API scarp_sighting scarp_sight_point(const scarp_observer *observer, scarp_vec3 at_m,
                                           double spare_m);

/// Looks at a named place on the ground, and reads no finer level there than its distance needs.
/// A summit's coordinates seldom fall on its highest sample, so the line aims a little high and
/// stops a little short. Where there is no data, the height is NaN and the place is hidden.
SCARP_API scarp_sighting scarp_sight_landmark(const scarp_observer *observer, scarp_vec2 at_m);

enum { SCARP_SKYLINE_POINTS = 1440 };

typedef struct scarp_skyline_point {
    float elevation_deg;
    float distance_m;  ///< NaN where no ground rises above the horizon of the plain.
    float data_ends_m; ///< NaN unless the line left the data.
} scarp_skyline_point;

typedef struct scarp_skyline {
    /// Evenly spaced, clockwise from true north.
    scarp_skyline_point points[SCARP_SKYLINE_POINTS];
} scarp_skyline;

/// Fails if some ground could not be downloaded, or with `no_wait` has not been yet. The skyline is
/// then that of the ground that there is.
SCARP_API scarp_status scarp_skyline_find(const scarp_observer *observer, scarp_skyline *skyline,
                                          scarp_error *error);

SCARP_API double scarp_skyline_elevation_deg(const scarp_skyline *skyline, double azimuth_deg);

/// A stretch of time, in seconds since 1970 in UTC.
typedef struct scarp_period {
    double from_s, to_s;
} scarp_period;

typedef enum scarp_luminary { SCARP_SUN, SCARP_MOON } scarp_luminary;

/// Finds the parts of `day` in which the centre of the disc, as `scarp_look_sky` has it, is over
/// the skyline of a place on Earth. Writes up to `capacity` of them, and returns how many.
SCARP_API int scarp_skyline_periods(const scarp_skyline *skyline, scarp_degrees place,
                                    scarp_luminary body, scarp_period day, scarp_period *periods,
                                    int capacity);

/// A source of floats on the grid of the heights, with NaN where those have no data.
typedef struct scarp_analysis scarp_analysis;

typedef enum scarp_analysis_kind {
    SCARP_ANALYSIS_VIEWSHED,  ///< 1 where the ground itself is in the observer's sight, else 0.
    SCARP_ANALYSIS_SUN_HOURS, ///< Of direct sun on the ground, sampled every ten minutes.
} scarp_analysis_kind;

typedef struct scarp_analysis_desc {
    scarp_analysis_kind kind;
    /// Its heights must outlive the analysis, which always waits for them. Hours of sun use only
    /// the heights and the plain.
    scarp_observer observer;

    /// For hours of sun: a moment of the local solar day. Default: a look's day in early April.
    double utc_s;
    /// For hours of sun, from any thread: writes how the map lies around a point, and returns
    /// whether that is a place on Earth. Default: a flat world, which has the default day.
    bool (*locate)(void *user, scarp_vec2 at_m, scarp_location *location);
    void *user;
} scarp_analysis_desc;

/// Returns NULL on failure.
SCARP_API scarp_analysis *scarp_analysis_create(const scarp_analysis_desc *desc,
                                                scarp_error *error);
SCARP_API void scarp_analysis_destroy(scarp_analysis *analysis);

/// Asks another question of the same heights. The source then reports that all of it has changed,
/// as it does after an edit, so a renderer shows the old answer until the new one has arrived.
SCARP_API void scarp_analysis_change(scarp_analysis *analysis, const scarp_analysis_desc *desc);

/// It lives as long as the analysis.
SCARP_API const scarp_source *scarp_analysis_source(const scarp_analysis *analysis);

#endif
