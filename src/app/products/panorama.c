// The six faces of a cube are drawn with one exposure, and blended where they overlap.
#include "app/products/panorama.h"

#include "app/common/scene/screen_point.h"
#include "base/reporter.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { FACES = 6, STRIP_ROWS = 256 };

/// The tangent of half a face's field of view.
static const double FACE_REACH = 1.1;

/// A face's pixels are this much finer than the picture's, as resampling blurs them.
static const double OVERSAMPLING = 1.2;

typedef struct cube_face {
    frame_axes axes; ///< In the frame of the picture, whose middle is at a yaw of 0.
    uint8_t *rgb;
} cube_face;

static bool keep_strip(void *user, picture_strip strip, scarp_error *error) {
    (void)error;
    size_t row_bytes = 3 * (size_t)strip.width_px;
    memcpy((uint8_t *)user + row_bytes * (size_t)strip.top_px, strip.rgb,
           row_bytes * (size_t)strip.height_px);
    return true;
}

static bool draw_faces(scene *world, const tiled_frame_desc *desc, cube_face faces[FACES],
                       int side_px, scarp_error *error) {
    scarp_view whole = world->view;
    world->look.no_metering = true;
    world->view.width_px = world->view.height_px = side_px;
    bool drawn = true;
    for (int i = 0; i < FACES && drawn; i++) {
        double turn_deg = i < 4 ? 90 * i : 0;
        double pitch_deg = i < 4 ? 0 : i == 4 ? 90 : -90;
        world->view.camera =
            (scarp_camera){whole.camera.eye_m, whole.camera.yaw_deg + turn_deg, pitch_deg,
                           .fov_deg = 2 * atan(FACE_REACH) / RADIANS_PER_DEGREE};
        faces[i] =
            (cube_face){axes_of(turn_deg, pitch_deg), calloc((size_t)side_px * (size_t)side_px, 3)};
        drawn = (faces[i].rgb || failed(error, SCARP_NO_MEMORY, "out of memory; lower --size")) &&
                tiled_frame_draw(world,
                                 &(tiled_frame_desc){desc->supersample, .take_strip = keep_strip,
                                                     .user = faces[i].rgb},
                                 error) &&
                report_progress(&desc->reporter, "drawing", i + 1, FACES, error) == SCARP_OK;
    }
    world->view = whole;
    return drawn;
}

static void blend_faces(const cube_face faces[FACES], int side_px, scarp_vec3 toward,
                        uint8_t rgb[3]) {
    double sums[3] = {0};
    double weights = 0;
    for (const cube_face *face = faces; face < faces + FACES; face++) {
        double reach = FACE_REACH * vec3_dot(toward, face->axes.ahead);
        double right = vec3_dot(toward, face->axes.right);
        double up = vec3_dot(toward, face->axes.up);
        if (fabs(right) >= reach || fabs(up) >= reach) {
            continue;
        }
        double weight = (reach - fabs(right)) * (reach - fabs(up));
        double x = clamp((1 + right / reach) * side_px / 2 - 0.5, 0, side_px - 1.001);
        double y = clamp((1 - up / reach) * side_px / 2 - 0.5, 0, side_px - 1.001);
        const uint8_t *above = face->rgb + 3 * ((size_t)y * (size_t)side_px + (size_t)x);
        const uint8_t *below = above + 3 * (size_t)side_px;
        x -= (int)x;
        y -= (int)y;
        for (int i = 0; i < 3; i++) {
            sums[i] += weight * ((above[i] + (above[i + 3] - above[i]) * x) * (1 - y) +
                                 (below[i] + (below[i + 3] - below[i]) * x) * y);
        }
        weights += weight;
    }
    for (int i = 0; i < 3; i++) {
        rgb[i] = (uint8_t)lround(sums[i] / weights);
    }
}

static void resample(const cube_face faces[FACES], int side_px, picture_strip strip) {
    double pixel_deg = 360.0 / strip.width_px;
    double turn_cos = cos(pixel_deg * RADIANS_PER_DEGREE);
    double turn_sin = sin(pixel_deg * RADIANS_PER_DEGREE);
    uint8_t *rgb = strip.rgb;
    for (int row = strip.top_px; row < strip.top_px + strip.height_px; row++) {
        scarp_vec3 toward = axes_of(pixel_deg / 2 - 180, 90 - (row + 0.5) * pixel_deg).ahead;
        for (int col = 0; col < strip.width_px; col++, rgb += 3) {
            blend_faces(faces, side_px, toward, rgb);
            toward = (scarp_vec3){toward.x * turn_cos - toward.z * turn_sin, toward.y,
                                  toward.z * turn_cos + toward.x * turn_sin};
        }
    }
}

/// Passes the strip through the scene's framebuffer, to be drawn over.
static bool draw_over(scene *world, const tiled_frame_desc *desc, picture_strip strip,
                      scarp_error *error) {
    if (!target_use(&world->frame, strip.width_px, strip.height_px, error)) {
        return false;
    }
    target_write_rgb(strip.rgb, strip.width_px, strip.height_px);
    scarp_view tiled = world->view;
    tiled.tile = (scarp_rect){0, tiled.height_px - strip.top_px - strip.height_px, strip.width_px,
                              strip.height_px};
    desc->draw_over(desc->user, &tiled);
    uint8_t *rgb = target_read_rgb(strip.width_px, strip.height_px);
    if (!rgb) {
        return failed(error, SCARP_NO_MEMORY, "out of memory; lower --size");
    }
    memcpy(strip.rgb, rgb, 3 * (size_t)strip.width_px * (size_t)strip.height_px);
    free(rgb);
    return true;
}

bool panorama_draw(scene *world, const tiled_frame_desc *desc, scarp_error *error) {
    int height_px = world->view.height_px;
    int side_px = 2 + (int)(OVERSAMPLING * FACE_REACH * height_px / (90 * RADIANS_PER_DEGREE));
    cube_face faces[FACES] = {0};
    picture_strip strip = {calloc((size_t)world->view.width_px * STRIP_ROWS, 3),
                           .width_px = world->view.width_px};
    bool drawn = (strip.rgb || failed(error, SCARP_NO_MEMORY, "out of memory; lower --size")) &&
                 draw_faces(world, desc, faces, side_px, error);
    for (; drawn && strip.top_px < height_px; strip.top_px += STRIP_ROWS) {
        strip.height_px = SDL_min(STRIP_ROWS, height_px - strip.top_px);
        resample(faces, side_px, strip);
        drawn = (!desc->draw_over || draw_over(world, desc, strip, error)) &&
                desc->take_strip(desc->user, strip, error);
    }
    for (int i = 0; i < FACES; i++) {
        free(faces[i].rgb);
    }
    free(strip.rgb);
    return drawn;
}

const char *panorama_xmp(const scene *world, char text[PANORAMA_XMP_BYTES]) {
    scarp_view view = world->view;
    double north_yaw_deg = scene_locate(world, &view, &(scarp_look){0}).north_yaw_deg;
    snprintf(text, PANORAMA_XMP_BYTES,
             "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>"
             "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">"
             "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">"
             "<rdf:Description rdf:about=\"\""
             " xmlns:GPano=\"http://ns.google.com/photos/1.0/panorama/\""
             " GPano:ProjectionType=\"equirectangular\" GPano:UsePanoramaViewer=\"True\""
             " GPano:PoseHeadingDegrees=\"%.2f\""
             " GPano:FullPanoWidthPixels=\"%d\" GPano:FullPanoHeightPixels=\"%d\""
             " GPano:CroppedAreaImageWidthPixels=\"%d\" GPano:CroppedAreaImageHeightPixels=\"%d\""
             " GPano:CroppedAreaLeftPixels=\"0\" GPano:CroppedAreaTopPixels=\"0\"/>"
             "</rdf:RDF></x:xmpmeta><?xpacket end=\"r\"?>",
             wrap_deg(round(100 * (view.camera.yaw_deg - north_yaw_deg)) / 100), view.width_px,
             view.height_px, view.width_px, view.height_px);
    return text;
}
