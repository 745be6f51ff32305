#include "app/common/gl/context.h"

#include "base/software_driver.h"
#include "base/status.h"

#include <SDL.h>
#include <stdio.h>
#include <string.h>

/// SDL's offscreen driver takes an index into eglQueryDevicesEXT from this hint.
#define DEVICE_HINT "SDL_HINT_EGL_DEVICE"

bool gpu_choice_parse(const char *text, void *field) {
    size_t digits = strspn(text, "0123456789");
    bool is_number = digits >= 1 && digits <= 3 && !text[digits];
    *(gpu_choice *)field = (gpu_choice){true, is_number ? SDL_atoi(text) : 0};
    return is_number;
}

static void ask_for(int major, int minor, int profile, int flags) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, profile);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, flags);
}

static GLADapiproc find_function(const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    GLADapiproc function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

/// Asks for any context at all, to be able to say what the driver does have.
static void explain_missing_context(SDL_Window *window, scarp_error *error) {
    fail(error, SCARP_UNSUPPORTED, "cannot make an OpenGL 4.1 context: %s", SDL_GetError());
    ask_for(2, 1, 0, 0);
    SDL_GLContext old = SDL_GL_CreateContext(window);
    PFNGLGETSTRINGPROC get_string = old ? (PFNGLGETSTRINGPROC)find_function("glGetString") : NULL;
    if (get_string) {
        fail(error, SCARP_UNSUPPORTED, "OpenGL 4.1 is needed, but %s has %s; update the driver",
             get_string(GL_RENDERER), get_string(GL_VERSION));
    }
    SDL_GL_DeleteContext(old);
}

static bool is_linux(void) {
    return strcmp(SDL_GetPlatform(), "Linux") == 0;
}

/// Left to search for a display that is not there, SDL lets Wayland print errors of its own.
static bool may_have_display(void) {
    return !is_linux() || SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") ||
           SDL_getenv("SDL_VIDEODRIVER");
}

static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

/// `driver` names an SDL video driver, or is NULL for the desktop's.
static bool open_on(const char *driver, context *opened, const context_desc *desc,
                    scarp_error *error) {
    if (driver) {
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, driver, SDL_HINT_OVERRIDE);
    }
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    if (!started || (desc->title && !has_display())) {
        fail(error, SCARP_UNSUPPORTED,
             "there is no display for a window; 'scarp render -o OUT.png' needs none");
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return false;
    }
    ask_for(4, 1, SDL_GL_CONTEXT_PROFILE_CORE,
            SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG | (desc->debug ? SDL_GL_CONTEXT_DEBUG_FLAG : 0));
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); // The scene's depth is in a `target`.
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    opened->window = desc->title
                         ? SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED,
                                            SDL_WINDOWPOS_CENTERED, desc->width_px, desc->height_px,
                                            SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN |
                                                SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI)
                         : SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    if (!opened->window) {
        fail(error, SCARP_UNSUPPORTED, "cannot start OpenGL; is a driver installed? %s",
             SDL_GetError());
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return false;
    }
    opened->gl = SDL_GL_CreateContext(opened->window);
    if (opened->gl && gladLoadGL(find_function) >= GLAD_MAKE_VERSION(4, 1)) {
        return true;
    }
    explain_missing_context(opened->window, error);
    context_close(opened);
    return false;
}

static bool open_on_device(context *opened, const context_desc *desc, scarp_error *error) {
    if (desc->title) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "--gpu is for drawing with no window; the desktop chooses a window's");
    }
    char number[16];
    snprintf(number, sizeof number, "%d", desc->gpu.number);
    SDL_SetHintWithPriority(DEVICE_HINT, number, SDL_HINT_OVERRIDE);
    scarp_error reason;
    bool done = open_on("offscreen", opened, desc, &reason);
    SDL_ResetHint(DEVICE_HINT);
    if (!done) {
        fail(error, reason.status, "--gpu %s is not a working device of 'scarp gpus' (%s)", number,
             reason.message);
    }
    return done;
}

bool context_open(context *opened, const context_desc *desc, scarp_error *error) {
    *opened = (context){0};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1"); // Sizes in points, and every pixel drawn.
    if (desc->gpu.given) {
        return open_on_device(opened, desc, error);
    }
    if (desc->title || !is_linux()) {
        return open_on(may_have_display() ? NULL : "offscreen", opened, desc, error);
    }
    // SDL's offscreen driver needs EGL. Where there is none, a hidden window serves.
    return open_on("offscreen", opened, desc, error) ||
           (may_have_display() && open_on(NULL, opened, desc, NULL));
}

/// It has a hidden window of its own, since EGL lets only one thread at a time use a surface.
bool context_open_shared(context *opened, scarp_error *error) {
    context first = {SDL_GL_GetCurrentWindow(), SDL_GL_GetCurrentContext()};
    *opened =
        (context){SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN), NULL};
    if (opened->window) {
        SDL_InitSubSystem(SDL_INIT_VIDEO); // Only counts, for `context_close`.
        SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 1);
        opened->gl = SDL_GL_CreateContext(opened->window);
        SDL_GL_SetAttribute(SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 0);
    }
    if (!opened->gl) {
        fail(error, SCARP_UNSUPPORTED, "cannot make a shared OpenGL context: %s", SDL_GetError());
        context_close(opened);
    }
    SDL_GL_MakeCurrent(first.window, first.gl);
    return opened->gl != NULL;
}

bool context_make_current(void *opened) {
    const context *wanted = opened ? opened : &(context){0};
    bool made = SDL_GL_MakeCurrent(wanted->window, wanted->gl) == 0;
    if (!opened) {
        SDL_TLSCleanup(); // The upload thread is not one of SDL's.
    }
    return made;
}

void context_close(context *opened) {
    if (opened->window) {
        SDL_GL_DeleteContext(opened->gl);
        SDL_DestroyWindow(opened->window);
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    *opened = (context){0};
}

int context_device_count(void) {
    typedef unsigned (*query_devices_function)(int32_t capacity, void **devices, int32_t *count);
    query_devices_function query_devices =
        has_display() ? NULL : (query_devices_function)find_function("eglQueryDevicesEXT");
    int32_t count = 0;
    return query_devices && query_devices(0, NULL, &count) ? count : 0;
}

bool context_is_software(void) {
    return is_software_driver((const char *)glGetString(GL_RENDERER));
}
