// The last step of a pass that works out light.

#include "gl/target.glsl"
#include "post/dither.glsl"
#include "post/tone.glsl"
#include "shading/scene_block.h"

vec3 to_target(vec3 light) {
    return is_target_linear() ? max(light, 0.0) : scarp_tone(light, scarp_dark) + dither(light.g);
}

// For a surface that hides this share of what is behind it.
vec4 to_target(vec3 light, float cover) {
    return vec4(to_target(light), 1.0) * cover;
}
