// A sector of a ring of sea around the eye, with what it reflects. Draw a triangle strip for each
// band of the ring, as instances, with no buffers.

#include "gl/window.glsl"
#include "mesh/clip.glsl"
#include "shading/forward_light.glsl"
#include "shading/lod.glsl"
#include "shading/sky_table.glsl"
#include "shading/water_varyings.glsl"

uniform float u_segments; // in a whole turn
uniform vec4 u_wave_places; // of the eye
uniform vec2 u_swell_place;

// The heights of the hills that are reflected, and their materials from the coarsest level.
uniform sampler2D u_next_heights, u_next_ground, u_next_light;
uniform vec4 u_hills_places[2];
uniform vec4 u_hills_m; // where there are heights, like u_drawn_m
uniform int u_steps;

const float SHORT_TILE_M = 17.0, LONG_TILE_M = 140.0, SWELL_TILE_M = 730.0;

// The ground's height over the water, or a great depth where there is no data.
float hill_m(vec2 position_m) {
    float height_m = -1e9;
    interpolate_height(u_next_heights, position_m * u_hills_places[0].xy + u_hills_places[0].zw, height_m);
    return height_m - u_sea.x;
}

// Waves blur a reflected hill, and vertices are too sparse for its details.
vec3 light_of_hill(vec3 position_m, vec2 outward) {
    vec2 place = position_m.xz * u_hills_places[1].xy + u_hills_places[1].zw;
    vec3 root = min(textureLod(u_next_ground, place, 0.0).rgb, 0.4);
    root = mix(root, vec3(0.25, 0.27, 0.21), 0.7);
    float sun = textureLod(u_next_light, place, 0.0).z;
    vec3 normal = vec3(-0.5 * outward, 0.87).xzy;
    vec3 incident = scarp_daylight(position_m, normal, vec2(0.25 + 0.5 * sun, 0.85));
    return scarp_through(scarp_air_before(position_m), root * root * incident);
}

// Marches away from the eye to find the skyline, and the hill that a ray with this slope would meet.
vec4 reflected_land(vec2 from_m, vec2 outward, float ray_slope) {
    float along_m = 1e-3 / u_hills_places[0].x;
    float growth = pow(280.0, 1.0 / float(u_steps));
    float skyline = -0.03;
    vec3 met_m = vec3(from_m.x, u_sea.y, from_m.y);
    // A vertex under a hill's far slope is for the water beyond, which does not reflect that slope.
    float least_m = max(hill_m(from_m), 0.0);
    for (int i = 0; i < u_steps; i++, along_m *= growth) {
        vec2 there_m = from_m + outward * along_m;
        float rise_m = hill_m(there_m);
        float slope = rise_m * u_stretch.y / along_m;
        least_m = rise_m < 0.0 ? 0.0 : least_m;
        if (slope > skyline && rise_m > least_m &&
            there_m == clamp(there_m, u_hills_m.xy, u_hills_m.zw)) {
            met_m = skyline < ray_slope ? vec3(there_m.x, u_sea.y + rise_m, there_m.y) : met_m;
            skyline = slope;
        }
    }
    return vec4(light_of_hill(met_m, outward), skyline * inversesqrt(1.0 + skyline * skyline));
}

vec3 sky_toward(vec2 outward, float sine) {
    return sky_toward(vec3(outward * sqrt(1.0 - sine * sine), sine).xzy);
}

void main() {
    float out_share = float(gl_InstanceID + (gl_VertexID & 1)) / u_ring.z;
    float least_m = max(u_ring.x, min(-0.3 * u_sea.y, 0.5 * u_ring.y));
    float radius_m = out_share == 0.0    ? u_ring.x
                     : out_share > 0.999 ? u_ring.y
                                         : least_m * pow(u_ring.y / least_m, out_share);
    float turns = (u_ring.w + float(gl_VertexID >> 1)) / u_segments;
    vec2 outward = vec2(cos(6.2831853 * fract(turns)), sin(6.2831853 * fract(turns)));
    // The lift clears the mesh's error, so that the heights alone decide where the shore is.
    float lift_m = min(u_sea.z * length(vec2(radius_m, u_sea.y)), -0.7 * u_sea.y);
    vec3 position_m = vec3(radius_m * outward, u_sea.y + lift_m).xzy;
    clip_to_drawn(position_m);
    pass_lod_on(position_m);
    pass_light_on(position_m);

    vec2 downwind_m = mat2(u_wind.x, -u_wind.y, u_wind.y, u_wind.x) * position_m.xz;
    v_wave_places = u_wave_places + vec4(downwind_m / SHORT_TILE_M, downwind_m / LONG_TILE_M);
    v_swell_place = u_swell_place + downwind_m / SWELL_TILE_M;

    float sine = min(-normalize(position_m).y + 0.1 * u_wind.z, 0.85);
    v_land = reflected_land(position_m.xz, outward, -position_m.y / max(radius_m, 1e-3));
    v_sky = sky_toward(outward, sine);
    v_sky_rate = (sky_toward(outward, sine + 0.15) - v_sky) / 0.15;
    vec3 transmittance = scarp_clarity(position_m, scarp_drawn(position_m));
    v_land.rgb *= transmittance;
    v_sky *= transmittance;
    v_sky_rate *= transmittance;
}
