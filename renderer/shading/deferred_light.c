// Lights the G-buffer, with haze from the aerial-perspective volume. Water reads that too.
#include "gl/texture.h"
#include "gl/uniforms.h"
#include "shading/aerial_constants.h"
#include "shading/pass.h"

static const program_desc VOLUME_PROGRAM = {"shading/view_rays.vert",
                                            .fragment = "shading/aerial_volume.frag"};
static const program_desc LIGHT_PROGRAM = {
    "shading/view_rays.vert",
    "shading/deferred_light.frag",
    WITH_CANOPY | WITH_BILLBOARDS | WITH_SUN_SHADOW,
    {WITH_FIRE | WITH_FIRE_SHADOW},
    {{"u_albedos", UNIT_GROUND}, {"u_normals", UNIT_NEXT_GROUND}, {"u_facets", UNIT_LIGHT}}};

typedef struct aerial_volume {
    GLuint texture, framebuffer;
} aerial_volume;

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    (void)ctx, (void)error;
    aerial_volume *self = state;
    if (!self->texture) {
        self->texture =
            texture_create(frm->gl, (texture_desc){GL_RGBA16F, AERIAL_COLUMNS, AERIAL_ROWS,
                                                   GL_TEXTURE_3D, AERIAL_SLICES, .clamps = true});
        self->framebuffer =
            framebuffer_create(frm->gl, (GLuint[AERIAL_SLICES]){0}, AERIAL_SLICES, 0);
        for (int i = 0; i < AERIAL_SLICES; i++) {
            glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + (GLenum)i,
                                      self->texture, 0, i);
        }
    }
    return true;
}

static void draw_rays(gl_state *gl, const projection *view, const vec2 jitter_px) {
    mat3 rays;
    projection_rays(view, jitter_px, rays);
    set_vec3s(gl, "u_rays", 3, rays[0]);
    set_float(gl, "u_orthographic_m", view->orthographic_m);
    if (view->orthographic_m > 0) {
        set_vec3(gl, "u_ahead", view->ahead[0], view->ahead[1] / view->exaggeration,
                 view->ahead[2]);
    }
    state_draw_fullscreen(gl);
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    const aerial_volume *self = state;
    gl_state *gl = frm->gl;
    state_switch(gl, 0);
    projection whole = projection_thumbnail(&frm->view, AERIAL_COLUMNS, AERIAL_ROWS);
    state_use_target(gl, (draw_target){self->framebuffer, whole.viewport});
    state_use_program(gl, &VOLUME_PROGRAM, 0);
    draw_rays(gl, &whole, (vec2){0});

    frame_targets_use(frm->targets, gl, DRAW_LIGHT_ALONE);
    state_use_program(gl, &LIGHT_PROGRAM, scene_light_fire_features(&ctx->light, 0));
    const GLuint *textures = frm->targets->textures;
    state_bind_texture(gl, UNIT_VOLUME, GL_TEXTURE_3D, self->texture);
    bind_texture(gl, UNIT_GROUND, textures[FRAME_ALBEDO]);
    bind_texture(gl, UNIT_NEXT_GROUND, textures[FRAME_NORMAL]);
    bind_texture(gl, UNIT_LIGHT, textures[FRAME_FACET]);
    bind_texture(gl, UNIT_DEPTH, textures[FRAME_DEPTH]);
    depth_set_uniforms(gl, &frm->depth);
    set_float(gl, "u_orthographic_far_m",
              frm->view.orthographic_m > 0 ? frm->depth.slices->far_m : 0);
    int filtered = ctx->quality.anisotropy > 0;
    state_filter(gl, UNIT_DETAIL, filtered, ctx->quality.anisotropy);
    draw_rays(gl, &frm->view, frm->jitter_px);
    state_filter(gl, UNIT_DETAIL, filtered, 0);
    frame_targets_use(frm->targets, gl, DRAW_LIGHT);
}

static void free_volume(void *state, gl_state *gl) {
    aerial_volume *self = state;
    framebuffer_delete(gl, &self->framebuffer);
    texture_delete(gl, &self->texture);
}

const render_pass DEFERRED_LIGHT_PASS = {
    SCARP_PASS_LIGHT, {&VOLUME_PROGRAM, &LIGHT_PROGRAM}, sizeof(aerial_volume),
    update,           .draw[STAGE_OPAQUE] = draw,        .free = free_volume};
