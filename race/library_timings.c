// Times the library's calls beside GDAL's, for scripts/timings. It reads in.tif and in.gpx in the
// current folder, and leaves in.edits there.
#include "base/box.h"
#include "base/clock.h"

#include <gdal_alg.h>
#include <gdal_utils.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <scarp/analysis.h>
#include <scarp/motion.h>
#include <scarp/vectors.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 100000, CHUNK_SIDE = 1024 };

typedef struct subject {
    scarp_dataset *dataset;
    scarp_terrain *terrain;
    GDALDatasetH file; ///< The peer's, with its default cache.
    scarp_observer observer;
    scarp_box samples;
    double side_m;
    int points_taken;
    float texels[CHUNK_SIDE * CHUNK_SIDE];
} subject;

static scarp_error failure;

static void require(bool done) {
    if (!done) {
        fprintf(stderr, "library_timings: %s%s\n", failure.message, CPLGetLastErrorMsg());
        exit(1);
    }
}

/// Points that spread evenly over the terrain, each far from the last (the R2 sequence).
static scarp_vec2 next_point_m(subject *on) {
    int index = on->points_taken++;
    return (scarp_vec2){fmod(0.5 + index * 0.7548776662, 1) * on->side_m,
                        fmod(0.5 + index * 0.5698402910, 1) * on->side_m};
}

static scarp_degrees place(int index) {
    return (scarp_degrees){36.8 + index * 1e-6, -82 + index * 1e-6};
}

static void sample(subject *on) {
    for (int i = 0; i < POINTS; i++) {
        require(!scarp_dataset_sample(on->dataset, next_point_m(on), &(double){0}, &failure));
    }
}

static void sample_points(subject *on) {
    static scarp_vec2 points_m[POINTS];
    static double heights_m[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points_m[i] = next_point_m(on);
    }
    require(!scarp_dataset_sample_points(on->dataset, points_m, POINTS, heights_m, &failure));
}

static void gdal_sample(subject *on) {
    double spacing_m = on->observer.heights->spacing_m.x;
    for (int i = 0; i < POINTS; i++) {
        scarp_vec2 at_m = next_point_m(on);
        require(!GDALRasterIO(GDALGetRasterBand(on->file, 1), GF_Read, (int)(at_m.x / spacing_m),
                              (int)(at_m.z / spacing_m), 2, 2, on->texels, 2, 2, GDT_Float32, 0,
                              0));
    }
}

static void project(subject *on) {
    for (int i = 0; i < POINTS; i++) {
        require(scarp_dataset_from_degrees(on->dataset, place(i), &(scarp_vec2){0}));
    }
}

static void gdal_project(subject *on) {
    OGRSpatialReferenceH globe = OSRCloneGeogCS(GDALGetSpatialRef(on->file));
    OGRCoordinateTransformationH transform =
        OCTNewCoordinateTransformation(globe, GDALGetSpatialRef(on->file));
    for (int i = 0; i < POINTS; i++) {
        scarp_degrees at = place(i);
        require(OCTTransform(transform, 1, &at.longitude_deg, &at.latitude_deg, NULL));
    }
    OCTDestroyCoordinateTransformation(transform);
    OSRDestroySpatialReference(globe);
}

static void fill(subject *on, const scarp_source *source, scarp_box box) {
    for (int64_t z = box.min.z; z < box.max.z; z += CHUNK_SIDE) {
        for (int64_t x = box.min.x; x < box.max.x; x += CHUNK_SIDE) {
            scarp_box chunk = {{x, z}, {x + CHUNK_SIDE, z + CHUNK_SIDE}};
            source->fill(source->user, 0, box_intersect(chunk, box), on->texels);
        }
    }
}

static void slope(subject *on) {
    scarp_source slopes = scarp_slope_source(on->observer.heights);
    fill(on, &slopes, on->samples);
}

static void gdal_slope(subject *on) {
    GDALDEMProcessingOptions *options =
        GDALDEMProcessingOptionsNew((char *[]){"-of", "MEM", NULL}, NULL);
    GDALDatasetH slopes = GDALDEMProcessing("", on->file, "slope", NULL, options, NULL);
    require(slopes);
    GDALClose(slopes);
    GDALDEMProcessingOptionsFree(options);
}

static void analyse(subject *on, scarp_analysis_kind kind, scarp_box box) {
    scarp_analysis *analysis =
        scarp_analysis_create(&(scarp_analysis_desc){kind, .observer = on->observer}, &failure);
    require(analysis);
    fill(on, scarp_analysis_source(analysis), box);
    scarp_analysis_destroy(analysis);
}

static void viewshed(subject *on) {
    analyse(on, SCARP_ANALYSIS_VIEWSHED, on->samples);
}

static void gdal_viewshed(subject *on) {
    double place_m[6];
    GDALGetGeoTransform(on->file, place_m);
    GDALDatasetH seen =
        GDALViewshedGenerate(GDALGetRasterBand(on->file, 1), "MEM", "", NULL,
                             place_m[0] + on->observer.eye_m.x, place_m[3] - on->observer.eye_m.z,
                             30, 0, 255, 0, 0, -1, 0, GVM_Edge, 0, NULL, NULL, GVOT_NORMAL, NULL);
    require(seen);
    GDALClose(seen);
}

static void sun_hours(subject *on) {
    analyse(on, SCARP_ANALYSIS_SUN_HOURS,
            box_intersect(on->samples, (scarp_box){.max = {501, 501}}));
}

static void skyline(subject *on) {
    require(!scarp_skyline_find(&on->observer, &(scarp_skyline){0}, &failure));
}

static void read_track(subject *on) {
    (void)on;
    scarp_vectors track;
    require(!scarp_vectors_read(&track, "in.gpx", NULL, &failure));
    scarp_vectors_free(&track);
}

static void gdal_read_track(subject *on) {
    (void)on;
    GDALDatasetH file = GDALOpenEx("in.gpx", GDAL_OF_VECTOR, NULL, NULL, NULL);
    OGRFeatureH track = OGR_L_GetNextFeature(GDALDatasetGetLayerByName(file, "tracks"));
    require(track);
    OGR_F_Destroy(track);
    GDALClose(file);
}

static void query_heights(subject *on) {
    for (int i = 0; i < 1000; i++) {
        require(!isnan(scarp_terrain_height_m(on->terrain, next_point_m(on))));
    }
}

static void cast_rays(subject *on) {
    for (int i = 0; i < 1000; i++) {
        scarp_terrain_cast_ray(on->terrain, on->observer.eye_m, (scarp_vec3){sin(i), -0.02, cos(i)},
                               1e6, NULL);
    }
}

static void walk(subject *on) {
    scarp_player player = scarp_player_make(on->terrain, next_point_m(on));
    for (int step = 0; step < 3600 * 120; step++) {
        scarp_player_step(&player, &(scarp_controls){.forward = 1, .yaw_deg = step / 2000.0},
                          on->terrain, 1.0 / 120);
    }
}

static void list_plants(subject *on) {
    scarp_scatter *scatter = scarp_scatter_create(
        &(scarp_scatter_desc){.heights = scarp_terrain_source(on->terrain)}, &failure);
    require(scatter && scarp_scatter_list(scatter, &(scarp_look){0},
                                          (scarp_area){.max = {1e3, 1e3}}, NULL, 0, &failure) > 0);
    scarp_scatter_destroy(scatter);
}

static void edit(subject *on) {
    for (int i = 0; i < 1000; i++) {
        scarp_brush dab = {i % 2 ? SCARP_BRUSH_RAISE : SCARP_BRUSH_PAINT, next_point_m(on),
                           .radius_m = 20};
        require(!scarp_terrain_edit(on->terrain, &dab, &failure));
    }
}

static void save_and_load(subject *on) {
    require(!scarp_terrain_save_edits(on->terrain, "in.edits", &failure) &&
            !scarp_terrain_load_edits(on->terrain, "in.edits", &failure));
}

typedef void timed_call(subject *on);

static const struct {
    const char *name;
    timed_call *own, *peer;
} CALLS[] = {
    {"100,000 heights of the data, far apart", sample, gdal_sample},
    {"The same in one call", sample_points, gdal_sample},
    {"100,000 places from degrees", project, gdal_project},
    {"All slopes", slope, gdal_slope},
    {"A viewshed", viewshed, gdal_viewshed},
    {"Reading a GPX track", read_track, gdal_read_track},
    {"Hours of sun over 15 km", sun_hours, NULL},
    {"A skyline", skyline, NULL},
    {"1,000 heights of the invented detail, far apart", query_heights, NULL},
    {"1,000 shallow rays", cast_rays, NULL},
    {"An hour's walk", walk, NULL},
    {"Listing the plants of a square kilometre", list_plants, NULL},
    {"1,000 dabs of 20 m, far apart", edit, NULL},
    {"Saving and loading 3,000 of those", save_and_load, NULL},
};

/// Prints the quickest of three calls.
static void print_time(timed_call *call, subject *on) {
    double quickest_ms = INFINITY;
    for (int run = 0; call && run < 3; run++) {
        double start_ms = clock_ms();
        call(on);
        quickest_ms = fmin(quickest_ms, clock_ms() - start_ms);
    }
    printf(call ? "\t%.1f" : "\t", quickest_ms);
}

int main(void) {
    static subject on;
    GDALAllRegister();
    on.file = GDALOpen("in.tif", GA_ReadOnly);
    GIntBig cache_bytes = GDALGetCacheMax64();
    on.dataset = scarp_dataset_open(
        &(scarp_dataset_desc){(const char *[]){"in.tif"}, .path_count = 1}, &failure);
    require(on.file && on.dataset);
    GDALSetCacheMax64(cache_bytes); // Scarp lowers it.
    const scarp_source *heights = scarp_dataset_heights(on.dataset);
    on.terrain = scarp_terrain_create(&(scarp_terrain_desc){heights, .detail = 1}, &failure);
    require(on.terrain);
    on.samples = scarp_source_extent(heights, 0);
    on.side_m = (double)(heights->cols - 1) * heights->spacing_m.x;
    scarp_vec2 at_m = next_point_m(&on);
    on.observer = (scarp_observer){
        heights, .eye_m = {at_m.x, scarp_terrain_height_m(on.terrain, at_m) + 30, at_m.z}};
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++) {
        fputs(CALLS[i].name, stdout);
        print_time(CALLS[i].own, &on);
        print_time(CALLS[i].peer, &on);
        puts("");
    }
    scarp_terrain_destroy(on.terrain);
    scarp_dataset_close(on.dataset);
    GDALClose(on.file);
    return 0;
}
