#include "gl/driver.h"

#include "base/software_driver.h"
#include "base/status.h"

#include <string.h>

static GLADapiproc find_function(void *user, const char *name) {
    void *(*const *get_proc)(const char *) = user;
    void *address = (*get_proc)(name);
    GLADapiproc function;
    memcpy(&function, &address, sizeof function);
    return function;
}

scarp_status driver_load(void *(*get_proc)(const char *name), scarp_error *error) {
    int version = gladLoadGLUserPtr(find_function, (void *)&get_proc);
    if (version == 0 && glGetString && glGetString(GL_VERSION)) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory to load OpenGL");
    }
    if (version == 0) {
        return fail(error, SCARP_UNSUPPORTED, "no OpenGL context is current on this thread");
    }
    if (version < GLAD_MAKE_VERSION(4, 1)) {
        return fail(error, SCARP_UNSUPPORTED, "OpenGL 4.1 is needed, and this context has %d.%d",
                    GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    }
    return SCARP_OK;
}

bool driver_is_software(void) {
    return is_software_driver((const char *)glGetString(GL_RENDERER));
}

void driver_reset_unpack(GLint alignment) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    const GLenum settings[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES,
                               GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_PIXELS,  GL_UNPACK_SWAP_BYTES};
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        glPixelStorei(settings[i], 0);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
}
