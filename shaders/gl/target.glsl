// A target takes LINEAR light or, for DISPLAY, sRGB. A program may be built for either or both.

#include "gl/view_block.h"

bool is_target_linear() {
#if defined(LINEAR) && defined(DISPLAY)
    return u_is_linear > 0.0;
#elif defined(LINEAR)
    return true;
#else
    return false;
#endif
}

// For the fixed colours of a map or of plain shading, which are not light and get no tone curve.
vec3 colour_to_target(vec3 colour) {
    return is_target_linear() ? colour * colour : colour;
}
