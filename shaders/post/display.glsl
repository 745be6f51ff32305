#include "post/tone.glsl"
#include "shading/scene_block.h"

// From exposed linear light to sRGB. A map's colours only get their encoding back.
vec3 scarp_display(vec3 light) {
    return scarp_is_map > 0.0 ? sqrt(max(light, 0.0)) : scarp_tone(light, scarp_dark);
}

// Add this to a smooth gradient, with gl_FragCoord.xy, to hide its steps.
float scarp_dither(vec2 pixel) {
    return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0;
}
