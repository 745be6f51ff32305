// The scene's light, handed from the vertex to the fragment shader. Define RELAYED as `out` or
// `in` first.
//
// Constants go this way too, here and in the other *_relay.glsl files: in llvmpipe's fragment
// shaders each number read from a uniform costs about 25 instructions, and from a flat input one.

#include "lighting.glsl"

flat RELAYED vec4 v_toward_key; // w: scarp_dark.x
flat RELAYED vec4 v_ambient[3];

vec3 relayed_sky_light(vec3 normal) {
    vec4 plane = vec4(normal, 1.0);
    return vec3(dot(v_ambient[0], plane), dot(v_ambient[1], plane), dot(v_ambient[2], plane));
}

// `varying_value` is any number that differs between pixels. Its last bits serve as dither.
vec3 relayed_display(vec3 light, float varying_value) {
    float dither = float((floatBitsToInt(varying_value) * 40503 >> 8) & 255) / 255.0 - 0.5;
    return scarp_tone(light, v_toward_key.w) + dither / 255.0;
}

#define RELAY_LIGHT() v_toward_key = vec4(scarp_key.xyz, scarp_dark.x), v_ambient = scarp_ambient
