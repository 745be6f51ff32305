#include "program.h"

#include <scarp/renderer.h>

GLuint program_build(const char *vertex, const char *fragment, scarp_error *error) {
    GLuint program = GL(glCreateProgram)();
    GLint is_good = GL_TRUE;
    for (int i = 0; i < 2 && is_good; i++) {
        const char *parts[] = {"#version 410 core\n", scarp_lighting_glsl(), i ? fragment : vertex};
        GLuint shader = GL(glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(glShaderSource)(shader, 3, parts, NULL);
        GL(glCompileShader)(shader);
        GL(glGetShaderiv)(shader, GL_COMPILE_STATUS, &is_good);
        GL(glGetShaderInfoLog)(shader, sizeof error->message, NULL, error->message);
        GL(glAttachShader)(program, shader);
        GL(glDeleteShader)(shader);
    }
    if (is_good) {
        GL(glLinkProgram)(program);
        GL(glGetProgramiv)(program, GL_LINK_STATUS, &is_good);
        GL(glGetProgramInfoLog)(program, sizeof error->message, NULL, error->message);
    }
    return is_good ? program : 0;
}
