// Draws the mesh a second time, to tint it with the look's overlay. So the ground's own programs
// pay nothing for overlays.
#include "gl/uniforms.h"
#include "shading/lod_binding.h"
#include "shading/terrain_pass.h"

static const program_desc OVERLAY_PROGRAM = {
    "shading/terrain.vert", "shading/terrain_overlay.frag", WITH_ROUND | WITH_BLEND,
    .samplers = {{"u_values", UNIT_GROUND}, {"u_next_values", UNIT_NEXT_GROUND}}};

/// As many as the shader has. A bearing's first class comes again at the end.
enum { SHADER_CLASSES = SCARP_LEGEND_COLOURS + 1 };

typedef struct overlay_draw {
    const shading_context *ctx;
    bool has_values;
    double contour_m;
    vec4 colours[SHADER_CLASSES];
    float bounds[SHADER_CLASSES];
} overlay_draw;

static void set_up(const void *user, const frame *frm, const batch *part,
                   struct batch_block *block) {
    const overlay_draw *draw = user;
    gl_state *gl = frm->gl;
    unsigned features =
        lod_bind_levels(draw->ctx, frm, part, true, block) | frame_clip_features(frm);
    if (gl->is_software) {
        features |= cover_layer_features(frm->cover, 0, part->far_m);
    } else {
        state_use_depth(gl, (depth_state){GL_EQUAL, false, gl->now.depth.low, gl->now.depth.high});
    }
    state_use_program(gl, &OVERLAY_PROGRAM, features);
    set_vec4s(gl, "u_classes", SHADER_CLASSES, draw->colours[0]);
    set_vec3s(gl, "u_bounds", SHADER_CLASSES / 3, draw->bounds);
    set_vec2(gl, "u_kind",
             draw->has_values && terrain_bind_overlay(draw->ctx, frm, part, UNIT_GROUND, block),
             frm->look.overlay == SCARP_OVERLAY_ASPECT);
    terrain_set_contours(frm, draw->contour_m);
}

static void draw_overlay(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    if (frm->look.overlay == SCARP_OVERLAY_NONE) {
        return;
    }
    scarp_overlay_legend legend = scarp_look_overlay_legend(&frm->look);
    overlay_draw draw = {
        ctx, legend.class_count > 0,
        .contour_m = frm->look.map == SCARP_MAP_CONTOURS ? 0 : terrain_legend(ctx, frm).contour_m};
    for (int i = 0; i < SHADER_CLASSES; i++) {
        const scarp_overlay_class *own = &legend.classes[i < legend.class_count ? i : 0];
        for (int j = 0; j < 4; j++) {
            draw.colours[i][j] = (float)(own->rgba[3] * (j < 3 ? own->rgba[j] : 255)) / (255 * 255);
        }
        bool wraps = i == legend.class_count && frm->look.overlay == SCARP_OVERLAY_ASPECT;
        draw.bounds[i] = i < legend.class_count ? (float)own->least
                         : wraps                ? (float)own->least + 360
                                                : 1e9F;
    }
    // The CPU mesh has some triangles twice. A depth that is a little nearer lets only one through.
    glPolygonOffset(0.02F, 16);
    state_switch(frm->gl, terrain_switches(ctx, frm) | SWITCH_BLEND |
                              (frm->gl->is_software ? SWITCH_POLYGON_OFFSET : 0U));
    frame_draw_mesh(frm, (mesh_pass){set_up, &draw});
}

const render_pass OVERLAY_PASS = {
    SCARP_PASS_TERRAIN, {&OVERLAY_PROGRAM}, .draw[STAGE_OPAQUE] = draw_overlay};
