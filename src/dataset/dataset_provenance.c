// Answers for a dataset's heights to code that knows only sources.
#include "dataset/dataset_internal.h"

#include <math.h>

static bool to_degrees(const void *dataset, scarp_vec2 at_m, scarp_vec2 *degrees) {
    scarp_degrees place = {0};
    bool found = scarp_dataset_to_degrees(dataset, at_m, &place);
    *degrees = (scarp_vec2){place.longitude_deg, place.latitude_deg};
    return found;
}

static bool from_degrees(const void *dataset, scarp_vec2 degrees, scarp_vec2 *at_m) {
    return isfinite(degrees.x + degrees.z) &&
           scarp_dataset_from_degrees(dataset, (scarp_degrees){degrees.z, degrees.x}, at_m);
}

static scarp_vec2 ground_scale(const void *dataset, scarp_vec2 at_m) {
    scarp_location here = {0};
    scarp_dataset_locate(dataset, at_m, &here);
    return (scarp_vec2){1 + here.globe.terms[0].x, 1 + here.globe.terms[1].z};
}

static scarp_vec2 given_scale(const void *dataset, scarp_vec2 at_m) {
    (void)dataset, (void)at_m;
    return (scarp_vec2){1, 1};
}

void dataset_set_provenance(scarp_dataset *dataset, const scarp_dataset_desc *desc) {
    const terrain_notes *notes = &dataset->metadata.notes;
    bool has_start = desc->has_start && dataset->metadata.info.cols == 0;
    dataset->provenance = (scarp_provenance){
        dataset,
        to_degrees,
        from_degrees,
        desc->spacing_m.x != 0 ? given_scale : ground_scale,
        has_start ? (scarp_vec2){desc->start.longitude_deg, desc->start.latitude_deg}
                  : (scarp_vec2){NAN, NAN},
        notes->has_baked_edits,
        notes->shapes,
        notes->shape_bytes};
    dataset->heights.provenance = &dataset->provenance;
}
