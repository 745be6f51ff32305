#include "app/products/export/mesh_export.h"

#include "app/products/export/mesh_formats.h"
#include "app/products/export/mesh_texture.h"
#include "app/products/export/raised_track.h"
#include "base/angles.h"
#include "base/reporter.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE_SAMPLES = 8193, MAX_TRIANGLES = 20000000 };

/// The usual thickness of a solid under the terrain's lowest ground: for all of the terrain a share
/// of the side of a square of its area, and for a crop a share of the terrain's relief.
static const double SIDE_SHARE = 0.025, RELIEF_SHARE = 0.1;

/// On a print: an error that is finer than a printer's layers, and a track that is three lines of
/// a usual nozzle wide.
static const double PRINT_ERROR_MM = 0.03, TRACK_WIDTH_MM = 1.2, TRACK_RISE_MM = 0.8;
static const double MOST_TRACK_RISE_MM = 2, PRINT_BASE_MM = 3;

typedef struct mesh_job {
    scene *world;
    const mesh_export_desc *desc;
    const scarp_reporter *reporter;
    bool is_solid;
    height_grid field;
    double max_error_m, base_m;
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

static bool simplify(mesh_job *job, height_grid *part, const char *path, scarp_error *error) {
    if (job->is_solid) {
        stl_remove_pinches(part);
    }
    rtin *surface = &job->piece.surface;
    if (!check_memory(job, rtin_build(surface, part, job->max_error_m), error)) {
        return false;
    }
    int64_t count = rtin_visit(surface, NULL, NULL);
    if (count == 0) {
        fail(error, SCARP_BAD_INPUT, "%s: there is too little data there for a single triangle",
             path);
    } else if (count > MAX_TRIANGLES) {
        fail(error, SCARP_BAD_INPUT,
             "%s: the mesh would have %" PRId64 " triangles, and the limit is %d; raise "
             "--max-error, or give a smaller --crop",
             path, count, MAX_TRIANGLES);
    } else {
        report_note(job->reporter, "%s: the surface has %" PRId64 " triangles, within %.3g m", path,
                    count, job->max_error_m);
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

/// Sets the scale and the error, and raises the track.
static bool plan_print(mesh_job *job, scarp_error *error) {
    const mesh_export_desc *desc = job->desc;
    scarp_area area_m = job->field.area_m;
    double mm_per_m = job->piece.mm_per_m = desc->print_width_mm / (area_m.max.x - area_m.min.x);
    double rise_per_mm = 1 / (mm_per_m * job->piece.exaggeration);
    job->max_error_m = isnan(desc->max_error_m) ? PRINT_ERROR_MM * rise_per_mm : desc->max_error_m;
    if (!desc->route || desc->route->length_m == 0) {
        return true;
    }
    job->max_error_m = fmin(job->max_error_m, TRACK_RISE_MM / 4 * rise_per_mm);
    // Coarse data makes the ridge wider, and it would not stand out unless it were higher too.
    double cell_mm = fmax(job->field.spacing_m.x, job->field.spacing_m.z) * mm_per_m;
    double rise_mm = clamp(1.3 * cell_mm, TRACK_RISE_MM, MOST_TRACK_RISE_MM);
    return check_memory(
        job,
        raise_track(&job->field, desc->route, TRACK_WIDTH_MM / mm_per_m, rise_mm * rise_per_mm),
        error);
}

static bool plan_solid(mesh_job *job, scarp_error *error) {
    const mesh_export_desc *desc = job->desc;
    scarp_box box = job->field.box;
    if (box_width(box) <= desc->pieces.x || box_height(box) <= desc->pieces.z) {
        return failed(error, SCARP_BAD_INPUT, "%s: there is too little data there for %s",
                      desc->path,
                      desc->pieces.x * desc->pieces.z > 1 ? "so many pieces" : "a single triangle");
    }
    if (desc->print_width_mm > 0 && !plan_print(job, error)) {
        return false;
    }
    scarp_range range = height_grid_range(&job->field);
    double mm_per_m = job->piece.mm_per_m;
    double mm_per_rise = mm_per_m * job->piece.exaggeration;
    job->base_m = !isnan(desc->base_m) ? desc->base_m
                  : mm_per_m > 0 && job->world->look.block_m == 0
                      ? range.min_m - desc->print_base_mm / mm_per_rise
                      : usual_base_m(job, range.min_m);
    if (range.min_m > range.max_m) {
        return true; // It has no triangle, and is refused for that.
    }
    if (job->base_m >= range.min_m) {
        return failed(error, SCARP_BAD_INPUT,
                      "%s: --base must be under the lowest ground, which is at %g m", desc->path,
                      range.min_m);
    }
    report_note(job->reporter, "%s: the base is at %g m, and the lowest ground at %g m", desc->path,
                job->base_m, range.min_m);
    if (mm_per_m > 0) {
        report_note(job->reporter, "%s: %.1f x %.1f x %.1f mm, at 1:%.0f", desc->path,
                    desc->print_width_mm,
                    (job->field.area_m.max.z - job->field.area_m.min.z) * mm_per_m,
                    (range.max_m - job->base_m) * mm_per_rise, 1000 / mm_per_m);
    }
    return true;
}

static bool write_surface(mesh_job *job, FILE *file, scarp_error *error) {
    return mesh_texture_make(&job->texture, job->world, job->field.area_m, job->desc->texture_px,
                             job->reporter, error) &&
           check_memory(job, glb_write(file, &job->piece, job->texture), error);
}

const char *mesh_piece_name(const mesh_export_desc *desc, int64_t index, char name[PATH_LIMIT]) {
    const char *extension = path_extension(desc->path);
    snprintf(name, PATH_LIMIT, "%.*s_r%" PRId64 "_c%" PRId64 "%s", (int)(extension - desc->path),
             desc->path, index / desc->pieces.x + 1, index % desc->pieces.x + 1, extension);
    return desc->pieces.x * desc->pieces.z > 1 ? name : desc->path;
}

/// Neighbours share the samples along their edge.
static bool cut_piece(const mesh_job *job, int64_t index, height_grid *part, scarp_error *error) {
    scarp_box all = job->field.box;
    scarp_texel count = job->desc->pieces;
    scarp_texel cells = {box_width(all) - 1, box_height(all) - 1};
    scarp_texel place = {index % count.x, index / count.x};
    scarp_box box = box_shift(
        (scarp_box){{cells.x * place.x / count.x, cells.z * place.z / count.z},
                    {cells.x * (place.x + 1) / count.x + 1, cells.z * (place.z + 1) / count.z + 1}},
        all.min);
    if (!height_grid_make(part, scarp_dataset_heights(job->world->dataset), 0, box, error)) {
        return false;
    }
    for (scarp_texel row = box.min; row.z < box.max.z; row.z++) {
        memcpy(&part->heights_m[height_grid_index(part, row)],
               &job->field.heights_m[height_grid_index(&job->field, row)],
               (size_t)box_width(box) * sizeof *part->heights_m);
    }
    return true;
}

static bool write_piece(mesh_job *job, int64_t index, scarp_error *error) {
    char name[PATH_LIMIT];
    const char *path = mesh_piece_name(job->desc, index, name);
    bool is_whole = path == job->desc->path;
    height_grid part = {0};
    output out;
    bool written =
        output_open(&out, path, error) && (is_whole || cut_piece(job, index, &part, error));
    if (written && !is_whole && isinf(height_grid_range(&part).min_m)) {
        report_note(job->reporter, "%s is left out, as it has no data", path);
        free(part.heights_m);
        output_end(&out, false, NULL);
        return true;
    }
    written =
        written && simplify(job, is_whole ? &job->field : &part, path, error) &&
        (job->is_solid ? check_memory(job, stl_write(out.file, &job->piece, job->base_m), error)
                       : write_surface(job, out.file, error)) &&
        output_require(&out, error);
    rtin_free(&job->piece.surface);
    free(part.heights_m);
    return output_end(&out, written, error);
}

bool mesh_export(scene *world, const mesh_export_desc *given, const scarp_reporter *reporter,
                 scarp_error *error) {
    mesh_export_desc full = *given;
    const mesh_export_desc *desc = &full;
    full.pieces = (scarp_texel){max_i64(full.pieces.x, 1), max_i64(full.pieces.z, 1)};
    full.print_base_mm = full.print_base_mm > 0 ? full.print_base_mm : PRINT_BASE_MM;
    mesh_job job = {world,
                    desc,
                    reporter,
                    path_has_extension(desc->path, "stl"),
                    .max_error_m = fmax(desc->max_error_m, 0),
                    .piece = {.exaggeration = world->view.exaggeration,
                              .credit = scarp_dataset_attribution(world->dataset)}};
    bool written = read_field(&job, error) && (!job.is_solid || plan_solid(&job, error));
    for (int64_t i = 0; written && i < desc->pieces.x * desc->pieces.z; i++) {
        written = write_piece(&job, i, error);
    }
    free(job.texture.rgb);
    free(job.field.heights_m);
    return written;
}
