#include "scatter/buildings.h"

#include "gl/uniforms.h"

const program_desc BUILDING_PROGRAM = {"scatter/building.vert",
                                       .fragment = "scatter/building.frag"};
const program_desc BUILDING_CASTER_PROGRAM = {"scatter/building.vert",
                                              .fragment = "gl/depth_only.frag"};

static void make_arrays(buildings *self, gl_state *gl) {
    glGenVertexArrays(1, &self->arrays);
    glGenBuffers(1, &self->buffer);
    state_use_arrays(gl, self->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    const GLsizei stride = sizeof(building_vertex);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride,
                          (void *)offsetof(building_vertex, storeys));
    glVertexAttribPointer(2, 4, GL_BYTE, GL_TRUE, stride,
                          (void *)offsetof(building_vertex, normal));
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
    }
}

void buildings_update(buildings *self, const frame *frm) {
    const neighbourhood *near = &frm->land->near;
    int64_t serial = near->vertex_count > 0 ? frm->land->near_serial : 0;
    if (serial && serial != self->serial) {
        if (!self->arrays) {
            make_arrays(self, frm->gl);
        }
        glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
        glBufferData(GL_ARRAY_BUFFER, near->vertex_count * (GLsizeiptr)sizeof(building_vertex),
                     near->vertices, GL_STATIC_DRAW);
    }
    self->serial = serial;
    self->vertex_count = near->vertex_count;
    self->centre_m = near->centre_m;
}

void buildings_free(buildings *self) {
    glDeleteVertexArrays(1, &self->arrays);
    glDeleteBuffers(1, &self->buffer);
}

void buildings_draw(const buildings *self, const frame *frm, const program_desc *program,
                    unsigned features) {
    if (self->serial) {
        gl_state *gl = frm->gl;
        scarp_vec3 eye_m = frm->view.eye_m;
        state_use_program(gl, program, features);
        set_vec3(gl, "u_centre_m", self->centre_m.x - eye_m.x, -eye_m.y,
                 self->centre_m.z - eye_m.z);
        set_float(gl, "u_is_caster", program == &BUILDING_CASTER_PROGRAM);
        state_use_arrays(gl, self->arrays);
        state_draw(gl, GL_TRIANGLES, 0, self->vertex_count, 1);
    }
}
