// In llvmpipe's fragment shaders, each number that is read from a uniform costs about 25
// instructions, and from a flat input one. So the terrain's most used ones go that way, under the
// same names. Include it before the code that reads them.

#include "gl/view_block.h"
#include "shading/lighting.glsl"
#include "shading/look_block.h"

#ifdef SOFTWARE
flat VARYING vec4 v_key_dark, v_sky_lean_pixel;
flat VARYING vec3 v_eye_whole_m, v_eye_rest_m;

// With imagery there is no room for these.
#if defined(SUN_SHADOW) && !defined(IMAGERY)
#define FLAT_CASCADES
flat VARYING vec4 v_cascades[3];
#endif

#ifdef VERTEX
void pass_constants_on() {
    v_key_dark = vec4(scarp_key.xyz, scarp_dark);
    v_sky_lean_pixel = vec4(scarp_sky_lean, u_pixel);
    v_eye_whole_m = u_eye_whole_m;
    v_eye_rest_m = u_eye_rest_m;
#ifdef FLAT_CASCADES
    v_cascades = scarp_cascades;
#endif
}
#else
#define scarp_key v_key_dark
#define scarp_dark v_key_dark.w
#define scarp_sky_lean v_sky_lean_pixel.xyz
#define u_pixel v_sky_lean_pixel.w
#define u_eye_whole_m v_eye_whole_m
#define u_eye_rest_m v_eye_rest_m
#ifdef FLAT_CASCADES
#define scarp_cascades v_cascades
#endif

// A batch's program has these features only if it needs them.
#define u_has_canopy 1.0
#define u_has_billboards 1.0
#ifdef FINE
#define u_fineness 1.0
#else
#define u_fineness 0.0
#endif
#endif
#endif
