// A sector of a ring of sea around the eye, with what it reflects. Draw a triangle strip for each
// band of the ring, as instances, with no buffers.

#include "gl/window.glsl"
#include "mesh/clip.glsl"
#include "shading/lod.glsl"
#include "shading/water_varyings.glsl"

uniform vec3 u_ring;   // its inner and outer radius in metres, and its number of bands
uniform vec2 u_sector; // its first segment, and the segments in a whole turn
uniform vec3 u_sea;    // its level, that from the eye, and its lift for each metre away
uniform vec4 u_wind;
uniform vec4 u_wave_places; // of the eye
uniform vec2 u_swell_place;
uniform vec3 u_cloud_mix;      // these two as in sky.vert
uniform vec4 u_cloud_shift_km;
uniform sampler2D u_sky_table;

// The heights of the hills that are reflected, and their materials from the coarsest level.
uniform sampler2D u_next_heights, u_next_ground, u_next_light;
uniform vec4 u_hills_places[2];
uniform vec4 u_hills_m; // where there are heights, like u_drawn_m
uniform int u_steps;

const float SHORT_TILE_M = 17.0, LONG_TILE_M = 140.0, SWELL_TILE_M = 730.0;

vec2 hills_place(vec2 position_m) {
    return position_m * u_hills_places[0].xy + u_hills_places[0].zw;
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
    float least_m = textureLod(u_next_heights, hills_place(from_m), 0.0).x - u_sea.x;
    least_m = is_no_data(least_m) ? 0.0 : max(least_m, 0.0);
    for (int i = 0; i < u_steps; i++, along_m *= growth) {
        vec2 there_m = from_m + outward * along_m;
        float rise_m = textureLod(u_next_heights, hills_place(there_m), 0.0).x - u_sea.x;
        float slope = rise_m * u_exaggeration / along_m;
        least_m = rise_m < 0.0 ? 0.0 : least_m;
        if (!is_no_data(rise_m) && slope > skyline && rise_m > least_m &&
            there_m == clamp(there_m, u_hills_m.xy, u_hills_m.zw)) {
            met_m = skyline < ray_slope ? vec3(there_m.x, u_sea.y + rise_m, there_m.y) : met_m;
            skyline = slope;
        }
    }
    return vec4(light_of_hill(met_m, outward), skyline * inversesqrt(1.0 + skyline * skyline));
}

vec3 sky_toward(vec2 outward, float sine) {
    vec3 direction = vec3(outward * sqrt(1.0 - sine * sine), sine).xzy;
    return textureLod(u_sky_table, scarp_sky_place(direction, scarp_dust.zw), 0.0).rgb;
}

void main() {
    float out_share = float(gl_InstanceID + (gl_VertexID & 1)) / u_ring.z;
    float least_m = max(u_ring.x, min(-0.3 * u_sea.y, 0.5 * u_ring.y));
    float radius_m = out_share == 0.0    ? u_ring.x
                     : out_share > 0.999 ? u_ring.y
                                         : least_m * pow(u_ring.y / least_m, out_share);
    float turns = (u_sector.x + float(gl_VertexID >> 1)) / u_sector.y;
    vec2 outward = vec2(cos(6.2831853 * fract(turns)), sin(6.2831853 * fract(turns)));
    // The lift clears the mesh's error, so that the heights alone decide where the shore is.
    float lift_m = min(u_sea.z * length(vec2(radius_m, u_sea.y)), -0.7 * u_sea.y);
    vec3 position_m = vec3(radius_m * outward, u_sea.y + lift_m).xzy;
    clip_to_drawn(position_m);
    write_lod_varyings(position_m, 1.0);

    vec2 downwind_m = mat2(u_wind.x, -u_wind.y, u_wind.y, u_wind.x) * position_m.xz;
    v_wave_places = u_wave_places + vec4(downwind_m / SHORT_TILE_M, downwind_m / LONG_TILE_M);
    v_swell_place = u_swell_place + downwind_m / SWELL_TILE_M;
    v_wind = u_wind;
    v_sea = vec4(u_sea.x, u_pixel, u_cloud_mix.xy);
    v_cloud_shift_km = u_cloud_shift_km;

    float sine = min(-normalize(position_m).y + 0.1 * u_wind.z, 0.85);
    v_land = reflected_land(position_m.xz, outward, -position_m.y / max(radius_m, 1e-3));
    v_sky = sky_toward(outward, sine);
    v_sky_rate = (sky_toward(outward, sine + 0.15) - v_sky) / 0.15;
    vec3 transmittance = scarp_air_before(position_m).clarity;
    v_land.rgb *= transmittance;
    v_sky *= transmittance;
    v_sky_rate *= transmittance;
}
