/// Draws a source into the caller's OpenGL 4.1 core context and framebuffer.
///
/// Each frame: `scarp_renderer_update`, then `scarp_renderer_draw`, then the caller's own meshes.
/// All calls belong on the thread where the context is current.
#ifndef SCARP_RENDERER_H
#define SCARP_RENDERER_H

#include <scarp/bounds.h>
#include <scarp/globe.h>
#include <scarp/look.h>
#include <scarp/source.h>

typedef struct scarp_renderer scarp_renderer;

/// How texels reach the textures. `scarp bench stream` measures them on your driver.
typedef enum scarp_upload_method {
    SCARP_UPLOAD_DEFAULT,
    SCARP_UPLOAD_DIRECT, ///< From client memory.
    SCARP_UPLOAD_ORPHAN, ///< Through a pixel buffer that is specified anew.
    SCARP_UPLOAD_RING,   ///< Through a persistently mapped buffer; needs buffer storage.
    SCARP_UPLOAD_FULL,   ///< The whole texture every frame: the baseline to compare with.
    SCARP_UPLOAD_MAPPED, ///< As `RING`, but sources fill the buffer itself, which saves a copy.
    SCARP_UPLOAD_THREAD, ///< By a thread with a second context; needs `upload_context`.
} scarp_upload_method;

/// Where the terrain's triangles are made. Both meshes keep the same promises.
typedef enum scarp_mesh {
    SCARP_MESH_AUTO, ///< The CPU mesh on a software rasteriser, and else the GPU mesh.
    SCARP_MESH_GPU,  ///< Instanced patches, whose vertices read the height textures.
    SCARP_MESH_CPU,  ///< The fewest triangles, found anew in each frame.
} scarp_mesh;

/// How one layer of a terrain's paint looks: square textures of four bytes a pixel, north row
/// first, that repeat across the ground.
typedef struct scarp_paint {
    const uint8_t *albedo; ///< Required. sRGB; alpha is ignored.
    const uint8_t *normal; ///< Red is east and green is north, with 128 level. Default: flat.
    int size_px;           ///< Up to 4096, and the same in every layer.
    double tile_m;         ///< The ground that the textures span. Default 4.
} scarp_paint;

typedef struct scarp_renderer_desc {
    void *(*get_proc)(const char *name); ///< Required, such as `SDL_GL_GetProcAddress`.
    const scarp_source *heights; ///< Required. Copied; its `user` must outlive the renderer.
    const scarp_source *imagery;
    int size_texels; ///< Of each level, a power of two from 64 to 4096. Default: to suit the view.
    scarp_upload_method upload_method;
    size_t upload_budget_bytes; ///< The most that one update uploads. Default 4 MiB.
    int worker_count;           ///< How many fills may compute at once. Default: by the core count.
    scarp_mesh mesh;

    /// Only for `SCARP_UPLOAD_THREAD`: a context that shares objects with the current one. The
    /// upload thread calls `make_current` with it, and at its end with NULL. False is a failure.
    void *upload_context;
    bool (*make_current)(void *upload_context);

    /// For a second eye: a renderer in the same context, whose programs this one uses too. Either
    /// may be destroyed first.
    scarp_renderer *share;

    /// Up to eight layers, copied; any after the last look like it. Default: gravel, asphalt,
    /// earth, sand, cobbles, paving, lawn and snow.
    const scarp_paint *paints;
    int paint_count;

    /// A folder in which compiled programs are kept, for a quicker start next time. Default: none.
    const char *cache_folder;
} scarp_renderer_desc;

typedef struct scarp_camera {
    scarp_vec3 eye_m;
    double yaw_deg, pitch_deg;
    double roll_deg; ///< Clockwise, as seen from behind the camera.
    double fov_deg;  ///< Vertical. Default 60.
} scarp_camera;

/// Pixels, counted from the bottom left corner as in GL.
typedef struct scarp_rect {
    int x_px, y_px, width_px, height_px;
} scarp_rect;

typedef struct scarp_view {
    scarp_camera camera;
    int width_px, height_px;
    /// How far the drawn surface may be from the data, on screen, for 99% of its pixels. Default 1.
    double error_px;
    /// Stretches the terrain upward. The eye and fires keep their true heights. Default 1.
    double exaggeration;
    /// Keeps the last mesh and streams nothing, so that culling can be seen from elsewhere.
    bool frozen;

    int x_px, y_px; ///< Where the viewport starts in the framebuffer.
    /// Draws only this part of the picture, into a viewport of the part's size. Tiles of one size
    /// join without seams, and may overhang the picture. Default: all of it.
    scarp_rect tile;
    /// Replaces `fov_deg`: a column-major perspective matrix that looks along -z, and may be
    /// off-centre. Its near and far planes are ignored.
    const float *projection;
    /// Above 0, the view is orthographic, at the scale that its perspective has at this distance.
    /// Put the ground about that far away, and make the field of view about 5 degrees.
    double orthographic_m;
    bool linear;       ///< Writes linear light, with no tone curve, for a floating-point target.
    bool no_clear;     ///< Keeps the colour and depth that are there. Clear depth to 0 yourself.
    scarp_globe globe; ///< Default: flat, as an orthographic view always is.
    /// Temporal antialiasing of all that is drawn up to the end of the transparent part. On a GPU,
    /// a loaded view with no earlier frame to blend with is drawn several times instead.
    bool antialias;
    bool cut; ///< This frame does not follow the last, so it is not blended with it.
} scarp_view;

/// Returns NULL on failure.
SCARP_API scarp_renderer *scarp_renderer_create(const scarp_renderer_desc *desc,
                                                scarp_error *error);
SCARP_API void scarp_renderer_destroy(scarp_renderer *renderer);

/// Moves the levels with the eye, uploads what the workers have finished, and plans the mesh.
/// It never waits for a source: ground that is not ready comes from a coarser level.
SCARP_API scarp_status scarp_renderer_update(scarp_renderer *renderer, const scarp_view *view,
                                             const scarp_look *look, scarp_error *error);

/// The same, but waits until the view is fully loaded, with no upload budget. Where a source
/// keeps failing, coarser ground stands in and `scarp_stats.loaded` is false. If there is none, it
/// fails with the source's reason.
SCARP_API scarp_status scarp_renderer_load(scarp_renderer *renderer, const scarp_view *view,
                                           const scarp_look *look, scarp_error *error);

/// Clears the view's viewport in the bound framebuffer, and draws the last update there. The
/// framebuffer needs depth, best `GL_DEPTH_COMPONENT32F`. Colours are written sRGB-encoded, unless
/// the view is linear.
SCARP_API void scarp_renderer_draw(scarp_renderer *renderer);

/// The same in two parts, so that your opaque meshes can go between: first the clear, ground,
/// plants and sky, and then water, antialiased ridges and flames.
SCARP_API void scarp_renderer_draw_opaque(scarp_renderer *renderer);
SCARP_API void scarp_renderer_draw_transparent(scarp_renderer *renderer);

/// In place of `scarp_view.antialias`, where you draw more after the transparent part. Call it once
/// a frame, before your overlay, with a framebuffer that has the depth and is not multisampled. The
/// next frame is then jittered. An orthographic picture stays as it is.
SCARP_API scarp_status scarp_renderer_antialias(scarp_renderer *renderer, scarp_error *error);

/// Fails if the driver could not build a program. An update reports that too, but the CPU mesh
/// builds programs as it draws, so call this after the draw of a single picture.
SCARP_API scarp_status scarp_renderer_check(scarp_renderer *renderer, scarp_error *error);

/// The depth buffer is shared in slices by distance: one where the driver has clip control, and
/// else two. Draw each of your meshes once for each slice.
SCARP_API int scarp_renderer_slice_count(const scarp_renderer *renderer);

/// Sets the depth test up for a slice, and gives the column-major matrix that takes metres
/// relative to the eye to clip space.
SCARP_API void scarp_renderer_use_slice(scarp_renderer *renderer, int slice, float matrix[16]);

/// GLSL 4.10 that gives your own meshes the terrain's sun, shadow, firelight, haze and tone curve.
/// Put it after the `#version` line. The text says how to use it, and is never freed.
SCARP_API const char *scarp_lighting_glsl(void);

/// Puts a linked `program` in use, and binds what that GLSL reads: uniform buffer binding 0 and
/// texture units 13 to 15, 47 and 50. Returns false, and does nothing, unless the last update was
/// in full shading.
SCARP_API bool scarp_renderer_use_lighting(scarp_renderer *renderer, unsigned program);

/// Makes your meshes cast shadows in this frame: call it between the update and the draw. It calls
/// `draw` for each shadow map, up to nine, with the target and the depth test set up, and a matrix
/// like a slice's. Your usual program will do. `low` quality has no shadow maps.
SCARP_API void scarp_renderer_cast_shadows(scarp_renderer *renderer,
                                           void (*draw)(void *user, const float matrix[16]),
                                           void *user);

/// Reads the viewport's depth as metres along the view axis, 0 for sky, bottom row first.
SCARP_API void scarp_renderer_read_depth(scarp_renderer *renderer, float *depth_m);

/// The parts of a frame that are timed on the GPU.
typedef enum scarp_pass {
    SCARP_PASS_UPLOAD,
    SCARP_PASS_BAKE,
    SCARP_PASS_SCATTER,
    SCARP_PASS_TERRAIN,
    SCARP_PASS_SKY,
    SCARP_PASS_WATER,
    SCARP_PASS_FIRE,
    SCARP_PASS_ANTIALIAS, ///< With the tone curve.
    SCARP_PASS_LIGHT,     ///< Of the ground and the plants, on a GPU.
    SCARP_PASS_COUNT,
} scarp_pass;

/// What keeps a view from being loaded. Each is made from the one before.
typedef enum scarp_wait {
    SCARP_WAIT_NONE,
    SCARP_WAIT_TEXELS,  ///< Heights, imagery or land cover.
    SCARP_WAIT_SHADING, ///< The baked colours and shadows of the ground.
    SCARP_WAIT_PLANTS,
} scarp_wait;

/// What the last update and draw did.
typedef struct scarp_stats {
    bool loaded; ///< Nothing in the view is waiting for a finer level.
    int64_t uploaded_texels, uploaded_bytes;
    int triangles; ///< Of the terrain, plants and stones in view; shadow maps are left out.
    int draw_calls;
    double stream_ms, bake_ms, plan_ms, draw_ms; ///< Wall time on the calling thread.
    scarp_mesh mesh;                             ///< The one in use; never `SCARP_MESH_AUTO`.
    int64_t geometry_bytes; ///< Of the terrain's vertices, indices and instances sent to GL.

    /// GPU time by timer queries, which are read late so that nothing waits for them. These belong
    /// to the update numbered `gpu_frame`, counted from 1, and are all 0 until one has been read.
    int64_t gpu_frame;
    double gpu_ms, gpu_pass_ms[16]; ///< The sum, and each `scarp_pass`.

    scarp_wait waits_for; ///< The first thing that is missing, unless the view is loaded.
} scarp_stats;

SCARP_API scarp_stats scarp_renderer_stats(const scarp_renderer *renderer);

/// One level of heights, for debug views.
typedef struct scarp_level_info {
    int level;
    bool active;      ///< False while the eye is too high or too far to need it.
    unsigned texture; ///< The wrapping `GL_R32F` texture; 0 if it was never needed.
    scarp_bounds bounds;
    scarp_box valid;     ///< The texels that hold current data.
    scarp_strips strips; ///< Those that arrived in the last update.
} scarp_level_info;

/// Describes the level at `index`, counted from the finest. Returns false past the coarsest.
SCARP_API bool scarp_renderer_level(const scarp_renderer *renderer, int index,
                                    scarp_level_info *info);

#endif
