// What the terrain's and the sea's vertex shaders pass on. Define VARYING as `out` or `in` first.
//
// Constants go this way too, here and in the other *_varyings.glsl files: in llvmpipe's fragment
// shaders each number read from a uniform costs about 25 instructions, and from a flat input one.

#include "shading/dither.glsl"
#include "shading/lighting.glsl"

VARYING vec4 v_position; // metres from the eye, and the share of a pixel that is covered
VARYING vec4 v_places;   // in the textures of the ring's level (xy) and of the next (zw)
VARYING vec4 v_inscatter;     // w: the next level's share, before clamping

// The light of the sun or moon, and of the sky, less what the air takes on the way to the eye.
VARYING vec3 v_key;
VARYING vec4 v_sky_light;       // w: the share that it gains for each unit of normal.y
flat VARYING vec2 v_sky_lean;   // and of normal.xz
flat VARYING vec4 v_toward_key; // w: scarp_dark.x
flat VARYING vec4 v_fire;       // the brightest

#ifdef SUN_SHADOW
VARYING vec3 v_along_key;
flat VARYING vec4 v_cascades[3];
#endif
#ifdef FIRE_SHADOW
VARYING vec4 v_from_cube; // w: scarp_cube.w
#endif

// A layer from the level that suits the distance, which gives way to the next under BLEND.
vec4 lod_sample(sampler2D own, sampler2D next, vec4 places) {
    vec4 found = textureLod(own, places.xy, 0.0);
#ifdef BLEND
    found = mix(found, textureLod(next, places.zw, 0.0), clamp(v_inscatter.w, 0.0, 1.0));
#endif
    return found;
}

vec3 unpack_normal(vec2 packed_xz) {
    vec2 level = 2.0 * packed_xz - 1.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}

// The light on this pixel's surface, less what the air takes. `bump` turns it toward the key.
vec3 irradiance(vec3 normal, float bump, vec2 visibility) {
#ifdef SUN_SHADOW
    visibility.x *= scarp_cascade_shadow(v_along_key, v_cascades[0], v_cascades[1], v_cascades[2]);
#endif
#ifdef FIRE_SHADOW
    float fire = scarp_cube_shadow(v_from_cube.xyz, v_from_cube.w);
#else
    float fire = 1.0;
#endif
    float direct = max(dot(normal, v_toward_key.xyz) + bump, 0.0) * visibility.x;
    float open = 1.0 + v_sky_light.w * normal.y + dot(v_sky_lean, normal.xz) + bump;
    vec3 light = v_key * (direct + scarp_bounce(visibility.y, v_toward_key.y)) +
                 v_sky_light.rgb * (open * visibility.y);
#if defined(FIRES)
    light += scarp_light_of_fires(v_position.xyz, normal, fire);
#elif defined(FIRE)
    light += SCARP_FIRE_COLOUR * (fire * scarp_light_of_fire(v_fire, v_position.xyz, normal));
#endif
    return light;
}

vec3 with_haze(vec3 light) {
#ifdef SCARP_LINEAR
    return max(light + v_inscatter.rgb, 0.0);
#else
    return scarp_tone(light + v_inscatter.rgb, v_toward_key.w) + dither(v_position.x);
#endif
}
