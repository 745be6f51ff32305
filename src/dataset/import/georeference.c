#include "dataset/import/georeference.h"

#include "base/angles.h"
#include "base/reporter.h"
#include "base/status.h"
#include "base/wgs84.h"
#include "dataset/import/crs.h"

#include <stdlib.h>
#include <string.h>

/// A projection within this of true scale, as UTM and national grids are, keeps its own cell size.
static const double TRUE_SCALE_TOLERANCE = 0.005;

static scarp_vec2 cell_size(const scarp_georef *place) {
    const double *t = place->transform;
    return (scarp_vec2){hypot(t[1], t[4]), hypot(t[2], t[5])};
}

/// The length on the ellipsoid between two points that are close together, also across a pole.
static double distance_m(const crs_info *system, scarp_vec2 from_deg, scarp_vec2 to_deg) {
    double latitude = (from_deg.z + to_deg.z) / 2 * RADIANS_PER_DEGREE;
    double squash = pow(system->polar_radius_m / system->equator_radius_m, 2);
    double bulge = 1 - (1 - squash) * pow(sin(latitude), 2);
    double parallels = cos(from_deg.z * RADIANS_PER_DEGREE) * cos(to_deg.z * RADIANS_PER_DEGREE);
    double turn = remainder(to_deg.x - from_deg.x, 360);
    double chord =
        fabs(latitude) > 1.5 ? 2 * sin(turn / 2 * RADIANS_PER_DEGREE) / RADIANS_PER_DEGREE : turn;
    double east = chord * sqrt(fabs(parallels) / bulge);
    double north = (to_deg.z - from_deg.z) * squash / pow(bulge, 1.5);
    return hypot(east, north) * RADIANS_PER_DEGREE * system->equator_radius_m;
}

/// Believes the coordinates where they contradict the system, or where there is none.
static crs_info resolve_crs(raster *grid, const scarp_reporter *reporter) {
    crs_info system = crs_describe(grid->georef.wkt);
    scarp_vec2 first = georef_locate(&grid->georef, 0, 0);
    scarp_vec2 last = georef_locate(&grid->georef, (double)grid->cols - 1, (double)grid->rows - 1);
    scarp_vec2 cell = cell_size(&grid->georef);
    double unit = system.kind == CRS_ANGLES ? system.unit : 1;
    bool fits_globe = fmax(fabs(first.x), fabs(last.x)) * unit <= 361 &&
                      fmax(fabs(first.z), fabs(last.z)) * unit <= 90.5;
    // A scan or a model in small cells of metres tends to have a corner at the origin.
    bool at_origin =
        fabs(first.x) <= cell.x && fmin(fabs(first.z), fabs(last.z)) <= cell.z && cell.x >= 0.001;
    bool spans_globe = fabs(last.x - first.x + cell.x - 360) <= 2 * cell.x;
    bool like_degrees = fits_globe && ((cell.x < 0.05 && !at_origin) || spans_globe);
    if (system.kind == CRS_ANGLES ? fits_globe : !like_degrees) {
        if (system.kind == CRS_UNKNOWN) {
            report_note(reporter,
                        "%s: no coordinate system, so taking its cells of %g to be metres; "
                        "`spacing_m` overrides this",
                        grid->path, cell.x);
        }
        return system;
    }
    report_note(reporter, "%s: %s, so taking its cells of %g to be %s; `spacing_m` overrides this",
                grid->path,
                system.kind ? "its coordinates do not fit its coordinate system"
                            : "no coordinate system, and coordinates like longitude and latitude",
                cell.x, like_degrees ? "degrees" : "metres");
    free(grid->georef.wkt);
    grid->georef.wkt = NULL;
    system = crs_describe(NULL);
    system.kind = like_degrees ? CRS_ANGLES : CRS_UNKNOWN;
    return system;
}

/// The local projection's nodes, then the two ends of a cell's width and height at the centre, then
/// a point between nodes to test the fit with.
enum { WEST = PROJECTION_NODES, EAST, NORTH, SOUTH, TRIAL, POINT_COUNT };

static const scarp_vec2 TRIAL_UV = {0.05, 0.05};

static bool find_degrees(const raster *grid, const crs_info *system, scarp_vec2 *points) {
    scarp_vec2 span = grid_span(grid->cols, grid->rows);
    for (int i = 0; i < POINT_COUNT; i++) {
        scarp_vec2 uv = i == TRIAL ? TRIAL_UV : projection_node_uv(i < WEST ? i : WEST / 2);
        points[i] = georef_locate(&grid->georef, uv.x * span.x + ((i == EAST) - (i == WEST)) / 2.0,
                                  uv.z * span.z + ((i == SOUTH) - (i == NORTH)) / 2.0);
        if (system->kind == CRS_ANGLES) {
            points[i] = (scarp_vec2){points[i].x * system->unit, points[i].z * system->unit};
        }
    }
    if (system->kind != CRS_LENGTHS) {
        return system->kind == CRS_ANGLES;
    }
    crs_transform *transform = crs_transform_create(grid->georef.wkt, NULL);
    bool found = transform != NULL;
    for (int i = 0; found && i < POINT_COUNT; i++) {
        points[i] = crs_transform_point(transform, points[i]);
        found = !isnan(points[i].x);
    }
    crs_transform_destroy(transform);
    double centre_deg = points[WEST].x;
    for (int i = 0; i < POINT_COUNT; i++) {
        points[i].x = centre_deg + remainder(points[i].x - centre_deg, 360);
    }
    return found;
}

static void measure_georef(raster *grid, const scarp_reporter *reporter,
                           terrain_metadata *measured) {
    crs_info system = resolve_crs(grid, reporter);
    scarp_vec2 cell = cell_size(&grid->georef);
    measured->info.spacing_m = (scarp_vec2){cell.x * system.unit, cell.z * system.unit};
    if (system.height_unit_m > 0 && grid->unit == UNIT_UNSTATED) {
        grid->scale *= system.height_unit_m;
        grid->offset_m *= system.height_unit_m;
    } else if (system.kind == CRS_LENGTHS && system.unit != 1 && grid->unit == UNIT_UNSTATED) {
        report_note(&grid->reporter,
                    "%s: taking heights to be in its map's unit of %.4f m; `height_scale` "
                    "overrides this",
                    grid->path, system.unit);
        grid->scale *= system.unit;
        grid->offset_m *= system.unit;
    }
    scarp_vec2 points[POINT_COUNT];
    if (!find_degrees(grid, &system, points)) {
        return;
    }
    scarp_vec2 true_m = {distance_m(&system, points[WEST], points[EAST]),
                         distance_m(&system, points[NORTH], points[SOUTH])};
    for (int i = 0; i < PROJECTION_NODES; i++) {
        measured->degrees.nodes[i] = points[i];
    }
    // Around a pole, longitude is no polynomial.
    measured->has_degrees = distance_m(&system, projection_forward(&measured->degrees, TRIAL_UV),
                                       points[TRIAL]) < true_m.z;
    double stretch = fmax(fabs(true_m.x / measured->info.spacing_m.x - 1),
                          fabs(true_m.z / measured->info.spacing_m.z - 1));
    if (system.kind == CRS_ANGLES) {
        measured->info.spacing_m = true_m;
    } else if (stretch > TRUE_SCALE_TOLERANCE) {
        report_note(reporter,
                    "%s: its projection stretches the ground, so a cell of %g m is %g x %g m; "
                    "`spacing_m` overrides this",
                    grid->path, measured->info.spacing_m.x, true_m.x, true_m.z);
        measured->info.spacing_m = true_m;
    }
}

void identify_body(terrain_metadata *metadata) {
    const double earth_m = WGS84_RADIUS_M;
    const char *wkt = metadata->georef.wkt ? metadata->georef.wkt : "";
    // As in SPHEROID["Mars",3396190,169.9].
    const char *ellipsoid = strstr(wkt, strstr(wkt, "SPHEROID[") ? "SPHEROID[" : "ELLIPSOID[");
    const char *axis = ellipsoid ? strstr(ellipsoid, "\",") : NULL;
    double radius_m = axis ? strtod(axis + 2, NULL) : metadata->has_degrees ? earth_m : 0;
    if (radius_m > 0 && radius_m < 1e9) {
        metadata->info.body_radius_m = radius_m;
        metadata->info.body =
            fabs(radius_m / earth_m - 1) < 0.01 ? SCARP_BODY_EARTH : SCARP_BODY_OTHER;
    }
}

scarp_vec2 requested_spacing(const scarp_dataset_desc *desc, scarp_vec2 otherwise_m) {
    scarp_vec2 given_m = desc->spacing_m;
    if (given_m.x > 0 || given_m.z > 0) {
        return (scarp_vec2){given_m.x > 0 ? given_m.x : given_m.z,
                            given_m.z > 0 ? given_m.z : given_m.x};
    }
    return otherwise_m;
}

scarp_status georeference_resolve(raster *grid, const scarp_dataset_desc *desc,
                                  terrain_metadata *measured, scarp_error *error) {
    scarp_vec2 given_m = requested_spacing(desc, grid->spacing_m);
    bool given = given_m.x > 0;
    if (grid->georef.known) {
        measure_georef(grid, given ? &(scarp_reporter){0} : &grid->reporter, measured);
        const double *t = grid->georef.transform;
        if (fabs(t[4]) > 1e-3 * fabs(t[1])) {
            report_note(&grid->reporter, "%s: the grid is turned by %.1f degrees from north",
                        grid->path, atan2(t[4], t[1]) / RADIANS_PER_DEGREE);
        }
    }
    if (given) {
        measured->info.spacing_m = given_m;
    }
    scarp_vec2 *spacing_m = &measured->info.spacing_m;
    if ((given || grid->georef.known) && !(spacing_m->x >= 1e-6 && spacing_m->x <= 1e6 &&
                                           spacing_m->z >= 1e-6 && spacing_m->z <= 1e6)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: cells of %g x %g m cannot be drawn; give `spacing_m` from 0.000001 to "
                    "1000000",
                    grid->path, spacing_m->x, spacing_m->z);
    }
    scarp_status status = guess_scale_and_spacing(grid, spacing_m, error);
    grid->offset_m += desc->height_offset_m;
    return status;
}
