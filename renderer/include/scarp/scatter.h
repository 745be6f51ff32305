/// Lists the trees, bushes and stones that a renderer draws. It needs no GL.
#ifndef SCARP_SCATTER_H
#define SCARP_SCATTER_H

#include <scarp/look.h>
#include <scarp/source.h>

/// Use each from one thread at a time.
typedef struct scarp_scatter scarp_scatter;

typedef struct scarp_scatter_desc {
    /// As for a renderer: heights are required, both are copied, and their `user` must outlive it.
    const scarp_source *heights, *imagery;
    bool no_wait; ///< Leaves out what stands on ground that has not arrived. Ask again later.
} scarp_scatter_desc;

/// Returns NULL on failure.
SCARP_API scarp_scatter *scarp_scatter_create(const scarp_scatter_desc *desc, scarp_error *error);
SCARP_API void scarp_scatter_destroy(scarp_scatter *scatter);

typedef struct scarp_scatter_item {
    uint64_t id; ///< The same in every run, and after edits.
    scarp_scatter_kind kind;
    scarp_vec3 foot_m;
    double radius_m; ///< Of a tree's trunk, or of a whole bush or stone.
    double height_m;
} scarp_scatter_item;

/// Writes up to `capacity` of those whose feet are in an area, at most 2 km a side. Returns how
/// many there are, or -1 on failure. Give it the renderer's look, whose ground, place, heights, sea
/// and glade decide what grows. What the look hides is listed too.
SCARP_API int scarp_scatter_list(scarp_scatter *scatter, const scarp_look *look, scarp_area area_m,
                                 scarp_scatter_item *items, int capacity, scarp_error *error);

#endif
