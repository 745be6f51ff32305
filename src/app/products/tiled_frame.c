#include "app/products/tiled_frame.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"

#include <stb_image_resize.h>
#include <stdlib.h>
#include <string.h>

/// Large tiles are quicker. Small ones give an orthographic view all of its detail, and keep a wide
/// picture's strips small.
enum { LARGE_TILE_PX = 2048, SMALL_TILE_PX = 1024, WIDE_PICTURE_PX = 8192 };

/// Cuts a side into equal parts. They are even, so that the 2 by 2 blocks in which shaders take
/// derivatives line up from tile to tile.
static int tile_side_px(const scarp_view *view, int side_px, int supersample) {
    int most_px = view->orthographic_m > 0 || view->width_px > WIDE_PICTURE_PX ? SMALL_TILE_PX
                                                                               : LARGE_TILE_PX;
    int64_t count = ceil_div(side_px, most_px / supersample & ~1);
    return count == 1 ? side_px : (int)(2 * ceil_div(side_px, 2 * count));
}

static scarp_rect first_tile(const scarp_view *view, int supersample) {
    return (scarp_rect){0, 0, tile_side_px(view, view->width_px, supersample),
                        tile_side_px(view, view->height_px, supersample)};
}

static bool draw_tile(scene *world, scarp_rect tile, const tiled_frame_desc *desc,
                      scarp_error *error) {
    scarp_view asked = world->view;
    int times = desc->supersample;
    world->view.width_px *= times;
    world->view.height_px *= times;
    world->view.error_px *= times;
    world->view.tile = (scarp_rect){tile.x_px * times, tile.y_px * times, tile.width_px * times,
                                    tile.height_px * times};
    bool is_whole = tile.width_px == asked.width_px && tile.height_px == asked.height_px;
    bool drawn = scene_draw(world, desc->is_sequence && is_whole ? FRAME_FILM : FRAME_STILL, error);
    if (drawn && desc->draw_over) {
        desc->draw_over(desc->user, &world->view);
    }
    world->view = asked;
    return drawn;
}

static bool fail_tile_memory(scarp_error *error) {
    return failed(error, SCARP_NO_MEMORY, "out of memory for a row of tiles");
}

/// Reads the part of the bound tile that lies in the strip, and averages it in linear light.
static bool read_tile(const target *frame, int shrink, scarp_rect tile, picture_strip strip,
                      scarp_error *error) {
    uint8_t *rgb = target_read_rgb(frame->width_px, frame->height_px);
    uint8_t *into = strip.rgb + 3 * (size_t)tile.x_px;
    int width_px = SDL_min(tile.width_px, strip.width_px - tile.x_px);
    bool read = rgb != NULL;
    if (read && shrink > 1) {
        read = stbir_resize_uint8_generic(
            rgb, width_px * shrink, strip.height_px * shrink, 3 * frame->width_px, into, width_px,
            strip.height_px, 3 * strip.width_px, 3, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
            STBIR_FILTER_BOX, STBIR_COLORSPACE_SRGB, NULL);
    }
    for (size_t row = 0; read && shrink == 1 && row < (size_t)strip.height_px; row++) {
        memcpy(into + 3 * row * (size_t)strip.width_px, rgb + 3 * row * (size_t)frame->width_px,
               3 * (size_t)width_px);
    }
    free(rgb);
    return read || fail_tile_memory(error);
}

bool tiled_frame_draw(scene *world, const tiled_frame_desc *desc, scarp_error *error) {
    int height_px = world->view.height_px;
    scarp_rect tile = first_tile(&world->view, desc->supersample);
    picture_strip strip = {.width_px = world->view.width_px};
    strip.rgb = calloc((size_t)strip.width_px * (size_t)tile.height_px, 3);
    int64_t count = ceil_div(strip.width_px, tile.width_px) * ceil_div(height_px, tile.height_px);
    int64_t done = 0;
    bool drawn = strip.rgb || fail_tile_memory(error);
    for (; drawn && strip.top_px < height_px; strip.top_px += tile.height_px) {
        strip.height_px = SDL_min(tile.height_px, height_px - strip.top_px);
        tile.y_px = height_px - strip.top_px - tile.height_px;
        for (tile.x_px = 0; drawn && tile.x_px < strip.width_px; tile.x_px += tile.width_px) {
            drawn = draw_tile(world, tile, desc, error) &&
                    read_tile(&world->frame, desc->supersample, tile, strip, error) &&
                    report_progress(&desc->reporter, "drawing", ++done, count, error) == SCARP_OK;
        }
        drawn = drawn && desc->take_strip(desc->user, strip, error);
    }
    free(strip.rgb);
    return drawn;
}

/// Draws a tile, and copies its depths to their place in a strip.
static bool draw_depth_tile(scene *world, scarp_rect tile, float *strip_m, scarp_error *error) {
    void (*draw_meshes)(void *user) = world->draw_meshes;
    world->draw_meshes = NULL; // The depths are those of the terrain alone.
    bool drawn = draw_tile(world, tile, &(tiled_frame_desc){.supersample = 1}, error);
    world->draw_meshes = draw_meshes;
    if (!drawn) {
        return false;
    }
    size_t stride = (size_t)world->view.width_px;
    size_t width_px = (size_t)SDL_min(tile.width_px, world->view.width_px - tile.x_px);
    float *depth_m = scene_read_depth(world);
    if (!depth_m) {
        return fail_tile_memory(error);
    }
    for (size_t row = 0; row < (size_t)tile.height_px; row++) {
        memcpy(strip_m + row * stride + tile.x_px, depth_m + row * (size_t)tile.width_px,
               width_px * sizeof *depth_m);
    }
    free(depth_m);
    return true;
}

bool tiled_frame_write_depth(scene *world, int supersample, const char *path, scarp_error *error) {
    int width_px = world->view.width_px;
    int height_px = world->view.height_px;
    scarp_rect tile = first_tile(&world->view, 1);
    if (supersample == 1 && tile.width_px == width_px && tile.height_px == height_px &&
        !world->draw_meshes) {
        return scene_write_depth(world, path, error);
    }
    // Depths cannot be averaged across a ridge, and a PFM runs upward, so it is all drawn again.
    float *strip_m = calloc((size_t)width_px * (size_t)tile.height_px, sizeof *strip_m);
    output out = {0};
    bool drawn = strip_m ? picture_begin_pfm(&out, path, width_px, height_px, error)
                         : fail_tile_memory(error);
    for (; drawn && tile.y_px < height_px; tile.y_px += tile.height_px) {
        for (tile.x_px = 0; drawn && tile.x_px < width_px; tile.x_px += tile.width_px) {
            drawn = draw_depth_tile(world, tile, strip_m, error);
        }
        size_t rows = (size_t)SDL_min(tile.height_px, height_px - tile.y_px);
        fwrite(strip_m, sizeof *strip_m, (size_t)width_px * rows, out.file);
        drawn = drawn && output_require(&out, error);
    }
    free(strip_m);
    return output_end(&out, drawn, error);
}
