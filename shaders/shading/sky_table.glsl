#include "shading/lighting.glsl"

uniform sampler2D u_sky_table;

// The light of the clear sky in a unit direction.
vec3 sky_toward(vec3 direction) {
    return scarp_exposure * textureLod(u_sky_table, scarp_sky_place(direction, scarp_dust.zw), 0.0).rgb;
}
