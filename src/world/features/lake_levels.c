// A map gives a lake's outline, in one piece for each tile, and no level. That is taken from the
// heights along the whole shore, so that the pieces agree.
#include "base/angles.h"
#include "world/features/feature_layer.h"

#include <stdlib.h>

enum { PIECE_LIMIT = 12, SAMPLES_A_PIECE = 40, COARSER_TRIES = 3 };

typedef struct shore_survey {
    feature_layer *layer;
    double texel_m;
    scarp_vec2 probe_m; ///< The piece that holds it is the next.
    int piece_count;    ///< Past the limit, the lake is too large for this resolution.
    uint64_t ids[PIECE_LIMIT];
    scarp_area area_m;
    int sample_count;
    double samples_m[PIECE_LIMIT * SAMPLES_A_PIECE];
} shore_survey;

double features_rough_height_m(const feature_layer *self, scarp_vec2 at_m) {
    int level = (int)fmax(floor(log2(32 / self->base.spacing_m.z)), 0);
    return read_surface_m(&self->base, level, at_m);
}

/// A little way into an area from the middle of the edge that ends at a vertex.
static scarp_vec2 inside_edge_m(const scarp_feature *piece, int end, double inset_m) {
    scarp_vec2 from_m = vertex_at_m(piece, end - 1);
    scarp_vec2 to_m = vertex_at_m(piece, end);
    double share = inset_m / fmax(hypot(to_m.x - from_m.x, to_m.z - from_m.z), 1e-9);
    return (scarp_vec2){(from_m.x + to_m.x) / 2 - share * (to_m.z - from_m.z),
                        (from_m.z + to_m.z) / 2 + share * (to_m.x - from_m.x)};
}

static void probe(shore_survey *survey, scarp_vec2 at_m);

static void add_piece(shore_survey *survey, const scarp_feature *piece) {
    for (int i = 0; i < survey->piece_count && i < PIECE_LIMIT; i++) {
        if (survey->ids[i] == piece->id) {
            return;
        }
    }
    if (survey->piece_count++ >= PIECE_LIMIT) {
        return;
    }
    survey->ids[survey->piece_count - 1] = piece->id;
    survey->area_m = area_enclose(survey->area_m, piece->area_m);
    const scarp_feature_vertex *vertices = piece->vertices;
    for (int i = 0; i < piece->vertex_count; i += piece->vertex_count / SAMPLES_A_PIECE + 1) {
        double height_m = vertices[i].in_margin
                              ? NAN
                              : features_rough_height_m(survey->layer, vertex_at_m(piece, i));
        if (!isnan(height_m)) {
            survey->samples_m[survey->sample_count++] = (float)height_m;
        }
    }
    for (int i = 1; i < piece->vertex_count && survey->piece_count <= PIECE_LIMIT; i++) {
        // The first edge finds a second outline of the same lake, which maps often have.
        if (!vertices[i].starts &&
            (i == 1 || (vertices[i - 1].in_margin && vertices[i].in_margin))) {
            probe(survey, inside_edge_m(piece, i, 1));
        }
    }
}

static void add_if_probed(void *context, const scarp_feature *piece) {
    shore_survey *survey = context;
    scarp_vec2 probe_m = survey->probe_m;
    if (feature_encloses(piece, probe_m)) {
        add_piece(survey, piece);
        survey->probe_m = probe_m;
    }
}

static void probe(shore_survey *survey, scarp_vec2 at_m) {
    survey->probe_m = at_m;
    features_visit(survey->layer,
                   (scarp_feature_query){SCARP_FEATURE_LAKE, {at_m, at_m}, survey->texel_m},
                   add_if_probed, survey);
}

/// On a coarser map, whose shore has moved, the lake is the largest that lies near.
static void add_if_largest(void *context, const scarp_feature *piece) {
    shore_survey *survey = context;
    scarp_area had_m = survey->area_m;
    if (survey->piece_count == 0 ||
        piece->area_m.max.x - piece->area_m.min.x > had_m.max.x - had_m.min.x) {
        *survey = (shore_survey){survey->layer, survey->texel_m, .area_m = NO_AREA};
        add_piece(survey, piece);
    }
}

static mapped_lake survey_lake(feature_layer *self, const scarp_feature *piece, double texel_m) {
    shore_survey survey = {self, texel_m, .area_m = NO_AREA};
    add_piece(&survey, piece);
    for (int i = 0; i < COARSER_TRIES && survey.piece_count > PIECE_LIMIT; i++) {
        texel_m = 8 * fmax(texel_m, 2);
        shore_survey coarser = {self, texel_m, .area_m = NO_AREA};
        features_visit(self, (scarp_feature_query){SCARP_FEATURE_LAKE, piece->area_m, texel_m},
                       add_if_largest, &coarser);
        survey = coarser.sample_count > 0 ? coarser : survey;
    }
    // Shores rise from the water, so heights beside the outline are too high more often than not.
    qsort(survey.samples_m, (size_t)survey.sample_count, sizeof(double), compare_doubles);
    return (mapped_lake){area_enclose(survey.area_m, piece->area_m),
                         survey.sample_count > 0 ? survey.samples_m[survey.sample_count / 4] : NAN};
}

mapped_lake features_find_lake(feature_layer *self, const scarp_feature *piece, double texel_m) {
    if (!isnan(piece->vertices[0].y_m)) {
        return (mapped_lake){piece->area_m, piece->vertices[0].y_m};
    }
    kept_lake *slot = &self->lakes[(piece->id * UINT64_C(0x9e3779b97f4a7c15) >> 32) % LAKES_KEPT];
    pthread_mutex_lock(&self->lock);
    kept_lake kept = *slot;
    pthread_mutex_unlock(&self->lock);
    if (kept.id != piece->id) {
        kept = (kept_lake){piece->id, survey_lake(self, piece, texel_m)};
        pthread_mutex_lock(&self->lock);
        *slot = kept;
        pthread_mutex_unlock(&self->lock);
    }
    return kept.lake;
}
