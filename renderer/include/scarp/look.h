/// How the terrain is lit and coloured. Start from `scarp_look_make`.
#ifndef SCARP_LOOK_H
#define SCARP_LOOK_H

#include <scarp/props.h>

typedef enum scarp_shading {
    SCARP_SHADING_FULL,   ///< Sky, haze, shadows, ground, water and fire.
    SCARP_SHADING_PLAIN,  ///< One colour lit by one sun.
    SCARP_SHADING_LEVELS, ///< Plain, with a colour for each clipmap level.
    SCARP_SHADING_WIREFRAME,
} scarp_shading;

/// What the ground is made of.
typedef enum scarp_ground {
    SCARP_GROUND_AUTO, ///< From the climate if the look has a place, or else from the heights.
    SCARP_GROUND_ALPINE,
    SCARP_GROUND_DESERT,
    SCARP_GROUND_TEMPERATE,
    SCARP_GROUND_BARREN, ///< Rock and dust, with no plants or snow, as on Mars.
} scarp_ground;

/// Full shading for reading the terrain: a map's colours and light, with no haze or shadow.
typedef enum scarp_map {
    SCARP_MAP_NONE,
    SCARP_MAP_HEIGHT,
    SCARP_MAP_HILLSHADE,
    SCARP_MAP_SLOPE,
    SCARP_MAP_CONTOURS,
} scarp_map;

/// A tint over the landscape, the imagery or a map style, in full shading. Plants are left out.
typedef enum scarp_overlay {
    SCARP_OVERLAY_NONE,
    SCARP_OVERLAY_SLOPE, ///< In the classes of avalanche maps.
    SCARP_OVERLAY_ASPECT,
    SCARP_OVERLAY_VIEWSHED, ///< This and the next need an `overlay_source`.
    SCARP_OVERLAY_SUN_HOURS,
    SCARP_OVERLAY_CONTOURS, ///< The others have contours too, if `contour_m` is given.
} scarp_overlay;

/// What full shading may cost. It can change from one frame to the next.
typedef enum scarp_quality {
    SCARP_QUALITY_DEFAULT, ///< Medium.
    SCARP_QUALITY_LOW,
    SCARP_QUALITY_MEDIUM,
    SCARP_QUALITY_HIGH,
} scarp_quality;

/// What is scattered over the ground, besides grass.
typedef enum scarp_scatter_kind {
    SCARP_SCATTER_SPRUCE,
    SCARP_SCATTER_FIR,
    SCARP_SCATTER_OAK,
    SCARP_SCATTER_BUSH,
    SCARP_SCATTER_STONE,
} scarp_scatter_kind;

/// A flame and its light.
typedef struct scarp_fire {
    scarp_vec3 foot_m;
    float diameter_m, height_m;
    float tilt_deg;        ///< From vertical, about the foot.
    float heading_deg;     ///< Where the tip points, measured like yaw.
    float brightness;      ///< 1 for a steady flame, 0 for one that is out.
    float handle_m;        ///< The length of a torch's handle under the flame; 0 for none.
    scarp_vec3 handle_way; ///< From the foot along the handle, of any length. Default: down.
} scarp_fire;

/// Each runs from 0, a fine day, to 1. Change them a little in each frame to blend.
typedef struct scarp_weather {
    double cloud_cover; ///< From scattered cumulus to a grey sky with no sun.
    double fog;         ///< It fills the lowest valleys first.
    double rain, snow;  ///< They fall, and wet or whiten the ground.
} scarp_weather;

typedef struct scarp_look {
    scarp_shading shading;
    scarp_quality quality;
    scarp_ground ground;
    scarp_map map;

    double time_h;       ///< Local solar time, in hours from midnight. Default 16.
    double clock_s;      ///< Drives what moves by itself: waves, clouds, rain, flames and plants.
    scarp_vec2 wind_m_s; ///< Where the air is going.

    /// The terrain's lowest and highest ground, which place the snow line and a map's colours.
    /// Default: from a coarse level of the source.
    double low_m, high_m;
    double contour_m;   ///< The height between contour lines. Default: to suit the range.
    double sea_level_m; ///< Ground at or below this is under water.
    bool no_sea;
    bool no_clouds;
    bool no_scatter;    ///< Leaves out the scattered plants and stones.
    scarp_area glade_m; ///< Ground that is kept clear of trees, as for a view or a village.

    const scarp_fire *fires; ///< The four brightest, as seen from the eye, light the ground.
    int fire_count;

    /// Where on Earth the eye is. North and east are positive. Default: 40 degrees north.
    bool has_place;
    double latitude_deg, longitude_deg;
    double north_yaw_deg; ///< The yaw at which true north lies, as a map's grid is seldom true.
    /// Seconds since 1970 in UTC, as from `time`. With a place, it puts the sun, the moon and the
    /// stars where they are at that moment. Otherwise they follow `time_h` on a day in early April
    /// at 40 degrees north, and the moon is full. Its date also turns the leaves, with or without a
    /// place.

    double utc_s;
    scarp_vec3 sun; ///< Toward the sun, of any length. If given, it overrides the time.

    bool has_snow_line; ///< Default: from the climate or the heights.
    double snow_line_m;
    double haze; ///< Scales the air between the eye and the ground; 0 is clear air. Default 1.
    /// Added to the automatic exposure. From 1 to 3, fires come to give light by day, as in a cave.
    double exposure_stops;
    /// Above 0, a terrain with an extent is a block with cut sides, on a floor this far below
    /// `low_m`. It has no sky, and is meant to be seen from outside, in a flat view.
    double block_m;
    /// Has bit `1 << kind` set for each `scarp_scatter_kind` that you draw yourself.
    unsigned hidden_scatter;

    /// Without these, a `time_h` or a `haze` of 0 means its default.
    bool has_time, has_haze;
    /// The exposure follows the daylight alone and not what is in view, so that pictures join.
    bool no_metering;

    /// Over a slope map, any overlay that has other values makes that a hillshade.
    scarp_overlay overlay;
    /// Floats on the grid of the heights, such as `scarp_analysis_source`. It must stay valid
    /// until an update with another overlay, or the renderer's end.
    const struct scarp_source *overlay_source;
    bool in_feet; ///< The default `contour_m` is a round number of feet.

    scarp_weather weather;

    /// Your meshes for this frame, in full shading but not on a map style. The update copies the
    /// list.
    const scarp_prop *props;
    int prop_count;
} scarp_look;

/// A landscape in good light, whose `time_h` and `haze` may be set to anything, 0 included.
SCARP_API scarp_look scarp_look_make(void);

/// Directions are unit vectors in the world's axes, without refraction.
typedef struct scarp_sky {
    scarp_vec3 sun, moon;
    double moon_lit; ///< The share of its disc: 0 when it is new, and 1 when it is full.
    double time_h;   ///< Local solar time, from 0 to 24.
} scarp_sky;

/// Where the sun and the moon stand in a look. Needs no GL.
SCARP_API scarp_sky scarp_look_sky(const scarp_look *look);

enum { SCARP_LEGEND_COLOURS = 8 };

/// The key to a map style.
typedef struct scarp_legend {
    /// sRGB, evenly spaced from `low` to `high`, and blended linearly in between.
    uint8_t colours[SCARP_LEGEND_COLOURS][3];
    double low, high; ///< Metres, or degrees of slope. Equal if the colours stand for nothing.
    double contour_m; ///< 0 if there are no lines. Every fifth is heavier.
} scarp_legend;

/// Set `low_m` and `high_m` in the look, so that the legend and the picture share a range.
SCARP_API scarp_legend scarp_look_legend(const scarp_look *look);

typedef struct scarp_overlay_class {
    double least;    ///< It holds the values from this up to the next class's.
    uint8_t rgba[4]; ///< sRGB, and how much of the ground it hides.
    char label[24];  ///< UTF-8.
} scarp_overlay_class;

/// The key to an overlay. Contours have no classes, and are in `scarp_look_legend`.
typedef struct scarp_overlay_legend {
    const char *title;
    int class_count;
    scarp_overlay_class classes[SCARP_LEGEND_COLOURS];
} scarp_overlay_legend;

SCARP_API scarp_overlay_legend scarp_look_overlay_legend(const scarp_look *look);

#endif
