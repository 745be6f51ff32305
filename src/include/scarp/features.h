/// The shapes and names of a map: woods, water, roads, buildings and summits. A terrain takes them
/// from a dataset's vector tiles, or from a source of your own.
#ifndef SCARP_FEATURES_H
#define SCARP_FEATURES_H

#include <scarp/source.h>

typedef enum scarp_feature_kind {
    /// An area in which the map knows the coast. Ground there that is not sea is dry, however low.
    SCARP_FEATURE_LAND,

    SCARP_FEATURE_TOWN, ///< These are areas of land cover.
    SCARP_FEATURE_FARMLAND,
    SCARP_FEATURE_GRASS,
    SCARP_FEATURE_WETLAND,
    SCARP_FEATURE_SAND,
    SCARP_FEATURE_ROCK,
    SCARP_FEATURE_ICE,
    SCARP_FEATURE_WOOD,

    SCARP_FEATURE_RIVER, ///< An area of water that slopes with the ground.
    SCARP_FEATURE_LAKE,  ///< An area of level water.
    SCARP_FEATURE_SEA,   ///< The same, at 0 m.

    SCARP_FEATURE_STREAM, ///< These are lines: of water from its source down,
    SCARP_FEATURE_PATH,   ///< and of earth, gravel and asphalt.
    SCARP_FEATURE_TRACK,
    SCARP_FEATURE_ROAD,

    SCARP_FEATURE_BUILDING, ///< An area.

    SCARP_FEATURE_SUMMIT, ///< These are points with a name.
    SCARP_FEATURE_SETTLEMENT,
    SCARP_FEATURE_WATER_NAME,
    SCARP_FEATURE_KINDS,
} scarp_feature_kind;

typedef struct scarp_feature_vertex {
    float x_m, z_m; ///< From the feature's origin.
    /// Of a line, a lake or a summit. With NaN it comes from the ground, and a lake is dug out. A
    /// lake with a level covers only the lower ground within its outline.
    float y_m;
    bool starts; ///< It is the first of a line or a ring.
    /// It lies in the margin by which this piece of a feature overlaps the next. An edge between
    /// two such vertices is no shore.
    bool in_margin;
} scarp_feature_vertex;

/// A ring ends with its first vertex again. Seen from above, an outline runs clockwise, and a hole
/// the other way.
typedef struct scarp_feature {
    uint64_t id; ///< Above 0, and another for each piece of a lake.
    scarp_vec2 origin_m;
    scarp_area area_m; ///< Encloses the vertices.
    const scarp_feature_vertex *vertices;
    int vertex_count;
    float size_m;     ///< A line's width, up to 60 m; a building's height; a settlement's radius.
    const char *name; ///< Of a point: one line of UTF-8.
} scarp_feature;

typedef struct scarp_feature_query {
    scarp_feature_kind kind;
    scarp_area area_m;
    double texel_m; ///< The resolution that is wanted. A source may leave out what is too small.
} scarp_feature_query;

/// The feature is valid during the call, which may start another query.
typedef void scarp_feature_visitor(void *context, const scarp_feature *feature);

/// The callbacks may be called from any thread, several at a time.
typedef struct scarp_feature_source {
    /// Calls `take` for each feature of the kind whose `area_m` touches the query's. It may block.
    void (*visit)(void *user, const scarp_feature_query *query, scarp_feature_visitor *take,
                  void *context);
    void *user;

    /// Optional. Starts to load what a query of any kind needs, and returns without waiting whether
    /// `visit` can now do without blocking.
    bool (*request)(void *user, const scarp_feature_query *query);
    bool is_slow; ///< As a network is. A terrain then has a `request` too, and asks first.
} scarp_feature_source;

#endif
