// What the terrain's and the sea's vertex shaders hand on.

#include "relay.glsl"

RELAYED vec4 v_position; // metres from the eye, and the share of a pixel that is covered
RELAYED vec4 v_places;   // in the textures of the ring's level (xy) and of the next (zw)
RELAYED vec4 v_glow;     // w: the next level's share, before clamping
RELAYED vec3 v_clarity;
RELAYED vec3 v_key;
flat RELAYED vec4 v_fire; // the brightest

// A layer from the level that suits the distance, which gives way to the next under BLEND.
vec4 ring_read(sampler2D own, sampler2D next, vec2 stray) {
    vec4 found = textureLod(own, v_places.xy + stray, 0.0);
#ifdef BLEND
    found = mix(found, textureLod(next, v_places.zw + 0.5 * stray, 0.0), clamp(v_glow.w, 0.0, 1.0));
#endif
    return found;
}

vec3 unpack_normal(vec2 packed_xz) {
    vec2 level = 2.0 * packed_xz - 1.0;
    return vec3(level.x, sqrt(max(1.0 - dot(level, level), 0.002)), level.y);
}

// All the light that falls on this pixel's surface.
vec3 falling_light(vec3 normal, vec2 shelter) {
    vec3 light = v_key * (max(dot(normal, v_toward_key.xyz), 0.0) * shelter.x) +
                 relayed_sky_light(normal) * shelter.y +
                 v_key * scarp_bounce(shelter.y, v_toward_key.y);
#if defined(FIRES)
    light += scarp_firelight(v_position.xyz, normal);
#elif defined(FIRE)
    light += SCARP_FIRE_COLOUR * scarp_light_of_fire(v_fire, v_position.xyz, normal);
#endif
    return light;
}

vec3 through_air(vec3 light) {
    return relayed_display(light * v_clarity + v_glow.rgb, v_position.x + v_position.z);
}
