#include "shading/shadow_maps.h"

#include "base/angles.h"
#include "gl/texture.h"
#include "shading/shadow_constants.h"

#include <string.h>

/// From a tile's middle to its edge, in widths of the texture.
#define HALF_TILE 0.25

/// A cascade follows the eye before its sphere is this near to the tile's edge.
#define BORDER_TEXELS 3

/// A cube follows its fire once that has moved by this much.
#define FIRE_STEP_M 0.002

void shadow_maps_free(shadow_maps *maps, gl_state *gl) {
    for (int i = 0; i < 2; i++) {
        framebuffer_delete(gl, &maps->framebuffers[i]);
        texture_delete(gl, &maps->textures[i]);
    }
}

static const depth_state CASTER_DEPTH = {GL_GREATER, true, 0, 1};

/// With no shadows it has one texel, as the caller's shaders read it all the same.
static void create_texture(shadow_maps *maps, gl_state *gl, int which) {
    int size = maps->wanted.size_texels > 0 ? 2 * maps->wanted.size_texels : 1;
    maps->textures[which] =
        texture_create(gl, (texture_desc){GL_DEPTH_COMPONENT16, size, .height = size});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    maps->framebuffers[which] = framebuffer_create(gl, NULL, 0, maps->textures[which]);
    state_switch(gl, 0);
    state_use_depth(gl, CASTER_DEPTH);
    glClearBufferfv(GL_DEPTH, 0, (float[]){0});
}

static double distance_m(scarp_vec3 a_m, scarp_vec3 b_m) {
    return hypot(hypot(a_m.x - b_m.x, a_m.z - b_m.z), a_m.y - b_m.y);
}

/// Right, up and toward the light, each stretched to take true metres.
static void find_axes(scarp_vec3 key, double exaggeration, scarp_vec3 axes[3]) {
    double bearing = atan2(key.x, key.z);
    axes[0] = (scarp_vec3){cos(bearing), 0, -sin(bearing)};
    axes[1] = (scarp_vec3){-key.y * sin(bearing), hypot(key.x, key.z) * exaggeration,
                           -key.y * cos(bearing)};
    axes[2] = (scarp_vec3){key.x, key.y * exaggeration, key.z};
}

/// `eye_m` is along the light's axes, which the block already has.
static void place_cascade(shadow_maps *maps, int index, scarp_vec3 eye_m,
                          struct scarp_scene *block) {
    shadow_view *own = &maps->views[index];
    own->radius_m = maps->wanted.near_radius_m * powf(maps->wanted.radius_ratio, (float)index);
    double per_m = SCARP_CASCADE_REACH / own->radius_m;
    double half_m = HALF_TILE / per_m;
    double texel_m = 2 * half_m / maps->wanted.size_texels;
    scarp_vec3 *centre_m = &maps->centres_m[index];
    if (distance_m(eye_m, *centre_m) > half_m - own->radius_m - BORDER_TEXELS * texel_m) {
        *centre_m = (scarp_vec3){eye_m.x - remainder(eye_m.x, texel_m),
                                 eye_m.y - remainder(eye_m.y, texel_m),
                                 eye_m.z - remainder(eye_m.z, texel_m)};
        own->has_moved = true;
    }
    const double off_m[] = {eye_m.x - centre_m->x, eye_m.y - centre_m->y, eye_m.z - centre_m->z};
    const double middle[] = {index & 1 ? 0.75 : 0.25, index & 2 ? 0.75 : 0.25, 0.5};
    glm_mat4_identity(own->to_clip);

    for (int row = 0; row < 3; row++) {
        double scale = row < 2 ? 1 / half_m : per_m;
        for (int column = 0; column < 3; column++) {
            own->to_clip[column][row] = (float)(block->scarp_key_axes[row][column] * scale);
        }
        own->to_clip[3][row] = (float)(off_m[row] * scale + (row < 2 ? 0 : middle[2]));

        block->scarp_cascades[index][row] = (float)(middle[row] + off_m[row] * per_m);
    }

    block->scarp_cascades[index][3] = (float)per_m;
}

static void place_cascades(shadow_maps *maps, const projection *view, struct scarp_scene *block) {
    scarp_vec3 axes[3];
    find_axes(maps->wanted.key, view->exaggeration, axes);
    for (int i = 0; i < 3; i++) {
        glm_vec3_copy((vec3){(float)axes[i].x, (float)axes[i].y, (float)axes[i].z},
                      block->scarp_key_axes[i]);
    }
    scarp_vec3 eye_m = {vec3_dot(axes[0], view->eye_m), vec3_dot(axes[1], view->eye_m),
                        vec3_dot(axes[2], view->eye_m)};
    for (int i = 0; i < CASCADES; i++) {
        place_cascade(maps, i, eye_m, block);
    }
}

/// As scarp_cube_shadow reads it: along +x, +y and +z, and then the other way.
static void place_cube(shadow_maps *maps, const projection *view, struct scarp_scene *block) {
    scarp_vec3 from_eye_m = vec3_step(maps->wanted.fire_m, view->eye_m, -1);
    vec3 centre_m = {(float)from_eye_m.x, (float)from_eye_m.y * view->exaggeration,
                     (float)from_eye_m.z};
    for (int face = 0; face < CUBE_FACES; face++) {
        shadow_view *own = &maps->views[CASCADES + face];
        own->radius_m = maps->wanted.fire_radius_m;

        glm_vec3_copy(centre_m, own->centre_m);
        float sign = face < 3 ? 1.0F : -1.0F;
        glm_mat4_zero(own->to_clip);
        own->to_clip[(face + 1) % 3][0] = -sign * SCARP_FACE_FILL;
        own->to_clip[(face + 2) % 3][1] = SCARP_FACE_FILL;
        own->to_clip[3][2] = SCARP_FIRE_NEAR_M;
        own->to_clip[face % 3][3] = sign;
        glm_translate(own->to_clip, (vec3){-centre_m[0], -centre_m[1], -centre_m[2]});
        glm_scale(own->to_clip, (vec3){1, view->exaggeration, 1});
    }
    glm_vec4(centre_m, 1 / maps->wanted.fire_radius_m, block->scarp_cube);
}

void shadow_maps_follow(shadow_maps *maps, gl_state *gl, const projection *view,
                        const shadow_request *wanted, struct scarp_scene *block) {
    shadow_request before = maps->wanted;
    if (!maps->textures[0] || wanted->size_texels != before.size_texels) {
        shadow_maps_free(maps, gl);
        *maps = (shadow_maps){.wanted = *wanted};
        create_texture(maps, gl, 0);
    }
    bool is_stretched = view->exaggeration != maps->exaggeration;
    bool key_moved = is_stretched || distance_m(wanted->key, before.key) > 0;
    bool fire_moved = is_stretched || distance_m(wanted->fire_m, before.fire_m) > FIRE_STEP_M;
    maps->wanted = *wanted;
    maps->wanted.fire_m = fire_moved ? wanted->fire_m : before.fire_m;
    maps->exaggeration = view->exaggeration;
    maps->has_own_meshes = false;
    for (int i = 0; i < SHADOW_VIEWS; i++) {
        maps->views[i].has_moved |= i < CASCADES ? key_moved : fire_moved;
        maps->views[i].radius_m = 0;
    }
    for (int i = 0; i < CASCADES && key_moved; i++) {
        maps->centres_m[i].x = INFINITY;
    }
    // With these scales, all is too far away to be shaded.
    memcpy(block->scarp_key_axes,
           (vec4[]){{1, 0, 0, 1}, {0, 1, 0, view->exaggeration}, {0, 0, 1, 1}},
           sizeof block->scarp_key_axes);
    block->scarp_cascades[CASCADES - 1][3] = block->scarp_cube[3] = 1e6F;
    if (wanted->size_texels > 0) {
        place_cascades(maps, view, block);
    }
    if (wanted->size_texels > 0 && wanted->fire_radius_m > 0) {
        place_cube(maps, view, block);
    }
}

/// Sets GL up to draw into a view, with the scissor box around it.
static void use_view(const shadow_maps *maps, gl_state *gl, int index, int which) {
    int tile = maps->wanted.size_texels;
    int face = index - CASCADES;
    int size = face < 0 ? tile : (int)(2 * SCARP_FACE_WIDTH * (float)tile);
    int x = face < 0 ? index % 2 * tile : tile + face % 3 * size;
    int y = face < 0 ? index / 2 * tile : tile + face / 3 * size;
    state_use_target(gl, (draw_target){maps->framebuffers[which], {x, y, size, size}});
    glScissor(x, y, size, size);
    state_use_depth(gl, CASTER_DEPTH);
    glPolygonOffset(-2, -3);
    // What lies toward the sun from a cascade is flattened onto its near plane.
    state_switch(gl, SWITCH_DEPTH_TEST | SWITCH_SCISSOR | SWITCH_POLYGON_OFFSET |
                         (face < 0 ? SWITCH_DEPTH_CLAMP : 0));
}

void shadow_maps_begin(shadow_maps *maps, gl_state *gl, int index, int64_t casters) {
    use_view(maps, gl, index, 0);
    glClearBufferfv(GL_DEPTH, 0, (float[]){0});
    maps->views[index].casters = casters;
    maps->views[index].has_moved = false;
}

static void copy_texture(shadow_maps *maps, gl_state *gl) {
    if (!maps->textures[1]) {
        create_texture(maps, gl, 1);
    }
    GLuint reading = framebuffer_read_from(maps->framebuffers[0]);
    state_use_target(gl, (draw_target){maps->framebuffers[1], gl->now.viewport});
    int size = 2 * maps->wanted.size_texels;
    glBlitFramebuffer(0, 0, size, size, 0, 0, size, size, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    framebuffer_read_from(reading);
}

void shadow_maps_begin_copy(shadow_maps *maps, gl_state *gl, int index) {
    if (!maps->has_own_meshes) {
        state_switch(gl, 0); // A scissor box would crop the copy.
        copy_texture(maps, gl);
    }
    maps->has_own_meshes = true;
    use_view(maps, gl, index, 1);
}

void shadow_maps_add_meshes(shadow_maps *maps, gl_state *gl,
                            void (*draw)(void *user, const float matrix[16]), void *user) {
    if (maps->wanted.size_texels == 0) {
        return;
    }
    if (!maps->has_own_meshes) {
        copy_texture(maps, gl);
    }
    // The caller's shader may read the atlas, so that must not be the one that is drawn into.
    maps->has_own_meshes = false;
    shadow_maps_bind(maps, gl);
    state_flush(gl);
    for (int i = 0; i < SHADOW_VIEWS; i++) {
        if (maps->views[i].radius_m > 0) {
            mat4 to_clip;
            depth_fit_clip_range(maps->views[i].to_clip, to_clip);
            use_view(maps, gl, i, 1);
            draw(user, to_clip[0]);
            state_begin(gl); // It may have changed anything.
        }
    }
    maps->has_own_meshes = true;
}

unsigned shadow_maps_features(const shadow_maps *maps, double near_m) {
    unsigned features = 0;
    for (int i = 0; i < SHADOW_VIEWS; i++) {
        const shadow_view *own = &maps->views[i];
        if (own->radius_m > 0 && (own->casters || maps->has_own_meshes) &&
            near_m < (i < CASCADES ? 0 : glm_vec3_norm((float *)own->centre_m)) + own->radius_m) {
            features |= i < CASCADES ? WITH_SUN_SHADOW : WITH_FIRE_SHADOW;
        }
    }
    return features;
}

void shadow_maps_bind(const shadow_maps *maps, gl_state *gl) {
    if (!gl->now.textures[UNIT_SHADOW_ATLAS]) { // The caller may have used the unit.
        glBindSampler(UNIT_SHADOW_ATLAS, 0);
    }
    bind_texture(gl, UNIT_SHADOW_ATLAS, maps->textures[maps->has_own_meshes]);
}
