#include "gl/program.h"

#include "base/status.h"

#include <string.h>

enum { LOG_BYTES = 400 };

static void make_one_line(char *log) {
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
}

static bool attach(GLuint program, GLenum stage, const char *name, const char *defines,
                   scarp_error *error) {
    const char *parts[] = {"#version 410 core\n", defines ? defines : "", "\n", shader_text(name)};
    if (!parts[3]) {
        fail(error, SCARP_BAD_ARGUMENT, "there is no shader named %s", name);
        return false;
    }
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        make_one_line(log);
        fail(error, SCARP_UNSUPPORTED, "the driver cannot compile %s: %s", name, log);
    }
    glDeleteShader(shader);
    return compiled;
}

GLuint program_create(const program_desc *desc, scarp_error *error) {
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, desc->vertex, desc->defines, error) &&
        attach(program, GL_FRAGMENT_SHADER, desc->fragment, desc->defines, error)) {
        glLinkProgram(program);
        GLint linked = GL_FALSE;
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) {
            return program;
        }
        char log[LOG_BYTES] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        make_one_line(log);
        fail(error, SCARP_UNSUPPORTED, "the driver cannot link %s with %s: %s", desc->vertex,
             desc->fragment, log);
    }
    glDeleteProgram(program);
    return 0;
}
