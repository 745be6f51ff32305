// What the sky's vertex shader passes on, and the uniforms of both stages.

uniform vec4 u_disc; // the light of the sun or moon at the eye; w: the stars' brightness
uniform vec3 u_cloud_mix; // the weights of the panorama's red, green and blue

VARYING vec3 v_sky, v_cloud_shade, v_cloud_lit;
VARYING vec3 v_cloud_ray;   // from the panorama's anchor
VARYING vec3 v_among_stars; // the direction, in the frame that turns with them: z is the pole
VARYING float v_rise;       // its upward part, counted from the horizon

#ifndef VERTEX
uniform sampler2D u_panorama;
uniform vec2 u_cloud_zoom;

// The clouds' light, and the share of the view that they hide.
vec4 clouds_in_sight() {
    vec3 found = textureLod(u_panorama, panorama_place(v_cloud_ray) * u_cloud_zoom, 0.0).rgb * u_cloud_mix;
    float lit = (found.x + found.y) / max(found.z, 1e-3);
    return vec4(mix(v_cloud_shade, v_cloud_lit, lit * lit), found.z * (0.5 + 0.5 * found.z));
}
#endif
