#include "app/products/export/mesh_export.h"

#include "app/products/export/mesh_formats.h"
#include "app/products/export/mesh_texture.h"
#include "base/reporter.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_SIDE_SAMPLES = 8193, MAX_TRIANGLES = 20000000 };

/// The usual thickness of a solid under the terrain's lowest ground: for all of the terrain a share
/// of the side of a square of its area, and for a crop a share of the terrain's relief.
static const double SIDE_SHARE = 0.025, RELIEF_SHARE = 0.1;

typedef struct mesh_job {
    scene *world;
    const mesh_export_desc *desc;
    const scarp_reporter *reporter;
    bool is_solid;
    height_grid field;
    terrain_piece piece;
    picture_strip texture;
} mesh_job;

static bool check_memory(const mesh_job *job, bool had_enough, scarp_error *error) {
    return had_enough || fail_memory(error, job->desc->path) == SCARP_OK;
}

static bool read_field(mesh_job *job, scarp_error *error) {
    const scene *world = job->world;
    height_grid *field = &job->field;
    scarp_box box;
    if (scarp_dataset_crop(world->dataset, job->desc->crop_m, job->reporter, &box, error)) {
        return false;
    }
    if (box_area(box) > (int64_t)MAX_SIDE_SAMPLES * MAX_SIDE_SAMPLES) {
        return failed(
            error, SCARP_BAD_INPUT,
            "%s: a mesh may span %d x %d samples, or as many in another shape, and this is %" PRId64
            " x %" PRId64 "; give a smaller --crop",
            job->desc->path, MAX_SIDE_SAMPLES, MAX_SIDE_SAMPLES, box_width(box), box_height(box));
    }
    // The terrain has the edits and the filled voids, but would read past a pack's damage.
    return height_grid_make(field, scarp_dataset_heights(world->dataset), 0, box, error) &&
           scarp_dataset_read(world->dataset, box, field->heights_m, box_width(box), error) ==
               SCARP_OK &&
           scarp_terrain_read(world->terrain, 0, box, field->heights_m, error) == SCARP_OK;
}

static bool simplify(mesh_job *job, scarp_error *error) {
    if (job->is_solid) {
        stl_remove_pinches(&job->field);
    }
    rtin *surface = &job->piece.surface;
    if (!check_memory(job, rtin_build(surface, &job->field, job->desc->max_error_m), error)) {
        return false;
    }
    int64_t count = rtin_visit(surface, NULL, NULL);
    if (count == 0) {
        fail(error, SCARP_BAD_INPUT, "%s: there is too little data there for a single triangle",
             job->desc->path);
    } else if (count > MAX_TRIANGLES) {
        fail(error, SCARP_BAD_INPUT,
             "%s: the mesh would have %" PRId64 " triangles, and the limit is %d; raise "
             "--max-error, or give a smaller --crop",
             job->desc->path, count, MAX_TRIANGLES);
    } else {
        report_note(job->reporter, "%s: the surface has %" PRId64 " triangles, within %g m",
                    job->desc->path, count, job->desc->max_error_m);
    }
    return count > 0 && count <= MAX_TRIANGLES;
}

/// A crop's own size and heights do not count, so that it joins its neighbours.
static double usual_base_m(const mesh_job *job, double low_m) {
    scarp_dataset_info info = scarp_dataset_describe(job->world->dataset);
    double cell_m = sqrt(info.spacing_m.x * info.spacing_m.z) / job->piece.exaggeration;
    bool is_whole = box_area(job->field.box) == info.cols * info.rows;
    double thickness_m = job->world->look.block_m;
    if (thickness_m == 0) {
        thickness_m = is_whole
                          ? SIDE_SHARE * cell_m * sqrt((double)((info.cols - 1) * (info.rows - 1)))
                          : fmax(RELIEF_SHARE * (info.max_m - info.min_m), 2 * cell_m);
    }
    // An edit may have dug below all of the data.
    bool is_dug = low_m <= info.min_m - thickness_m;
    return (is_whole || is_dug ? low_m : info.min_m) - thickness_m;
}

static bool write_solid(const mesh_job *job, FILE *file, scarp_error *error) {
    const char *path = job->desc->path;
    double low_m = height_grid_range(&job->field).min_m;
    double base_m = isnan(job->desc->base_m) ? usual_base_m(job, low_m) : job->desc->base_m;
    if (base_m >= low_m) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: --base must be under the lowest ground, which is at %g m", path, low_m);
    }
    report_note(job->reporter, "%s: the base is at %g m, and the lowest ground at %g m", path,
                base_m, low_m);
    return check_memory(job, stl_write(file, &job->piece, base_m), error);
}

static bool write_surface(mesh_job *job, FILE *file, scarp_error *error) {

    return mesh_texture_make(&job->texture, job->world, job->field.area_m, job->desc->texture_px,
                             job->reporter, error) &&
           check_memory(job, glb_write(file, &job->piece, job->texture), error);
}

bool mesh_export(scene *world, const mesh_export_desc *desc, const scarp_reporter *reporter,
                 scarp_error *error) {
    mesh_job job = {world, desc, reporter, path_has_extension(desc->path, "stl"),
                    .piece = {.exaggeration = world->view.exaggeration,
                              .credit = scarp_dataset_attribution(world->dataset)}};
    output out;
    bool written = output_open(&out, desc->path, error) && read_field(&job, error) &&
                   simplify(&job, error) &&
                   (job.is_solid ? write_solid(&job, out.file, error)
                                 : write_surface(&job, out.file, error)) &&
                   output_require(&out, error);
    free(job.texture.rgb);
    rtin_free(&job.piece.surface);
    free(job.field.heights_m);
    return output_end(&out, written, error);
}
