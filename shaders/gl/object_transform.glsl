// What fires, plants and stones share. Exaggeration moves an object's foot, and leaves its shape.

#include "gl/view_block.h"

vec4 shown_to_clip(vec3 shown_m) {
    return u_to_clip * vec4(shown_m / u_stretch, 1.0);
}

// A sine that repeats at whole numbers. In software, a parabola is far cheaper.
vec3 wave(vec3 turns) {
#ifndef SOFTWARE
    return sin(6.2831853 * turns);
#else
    vec3 t = 1.0 - 2.0 * fract(turns);
    return 4.0 * t * (1.0 - abs(t));
#endif
}

