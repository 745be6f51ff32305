/// A game's own meshes, with no shader and no GL. A renderer draws those in `scarp_look.props`, and
/// a player collides with those in `scarp_player.props`.
#ifndef SCARP_PROPS_H
#define SCARP_PROPS_H

#include <scarp/base.h>

/// Triangles that never change. Any number of renderers, players and threads may share one.
typedef struct scarp_model scarp_model;

typedef struct scarp_vertex {
    float at_m[3];   ///< From the model's origin; up to 100 km each way.
    float colour[3]; ///< Linear albedo, from 0 to 1.
    float glow;      ///< Light of its own, as if this much fell on it, up to 16. A lamp has 4.
    float occlusion; ///< The share of daylight that never gets here, as indoors; from 0 to 1.
    float normal[3]; ///< Of any length. Default: its triangle's, for flat shading.
} scarp_vertex;

/// Copies three vertices for each triangle, in either order: both sides show. Returns NULL on
/// failure.
SCARP_API scarp_model *scarp_model_create(const scarp_vertex *vertices, int vertex_count,
                                          scarp_error *error);

/// Before or after the renderers that drew it, and even between an update and its draw.
SCARP_API void scarp_model_destroy(scarp_model *model);

/// A model in its place. One with no model, or with a number that is not finite, is left out.
typedef struct scarp_prop {
    const scarp_model *model;
    scarp_vec3 at_m;
    double yaw_deg; ///< Turns it clockwise, as seen from above, after `right` and `up`.
    double scale;   ///< Above 0. Default 1.
    /// Where the model's x and y point, as from a physics engine; of any length. Default: east and
    /// up. `right` gives way if they are not at right angles.
    scarp_vec3 right, up;
    bool no_shadow; ///< It casts none, as suits what the player holds.
} scarp_prop;

#endif
