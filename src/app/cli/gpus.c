// `scarp gpus`: the devices that `--gpu` chooses among.
#include "app/common/gl/context.h"
#include "app/common/io/command.h"

static bool run(const void *settings, const invocation *call, scarp_error *error) {
    (void)settings, (void)call;
    context gl;
    if (!context_open(&gl, &(context_desc){0}, error)) {
        return false;
    }
    int count = context_device_count();
    if (count == 0) {
        printf("-  %s; this system has no EGL devices to choose among\n", glGetString(GL_RENDERER));
    }
    context_close(&gl);
    for (int device = 0; device < count; device++) {
        scarp_error reason;
        if (context_open(&gl, &(context_desc){.gpu = {true, device}}, &reason)) {
            printf("%d  %s; OpenGL %s; %s\n", device, glGetString(GL_RENDERER),
                   glGetString(GL_VERSION), context_is_software() ? "software" : "hardware");
        } else {
            printf("%d  unusable: %s\n", device, reason.message);
        }
        context_close(&gl);
    }
    return true;
}

const command GPUS_COMMAND = {
    .name = "gpus",
    .summary = "Lists the devices that can draw with no display",
    .details = "Give a number as --gpu N. Without that, the first that starts is used.",
    .example = "scarp gpus",
    .run = run,
};
