// The terrain through a long lens, which magnifies texels many times over. Only the smooth normal
// and the light come from the material cache: the ground itself is worked out for each pixel.

#include "shading/terrain_output.glsl"


#include "shading/gullies.glsl"
#include "shading/mapped_ground.glsl"

uniform sampler2D u_light, u_next_light;
uniform sampler2D u_ground, u_next_ground; // here, the cache's shadow textures

void main() {
    vec4 light = lod_sample(u_light, u_next_light, v_places);
    vec3 normal = unpack_normal(light.xy);
    vec2 rise = -normal.xz / (normal.y * u_steepening);
    vec3 world_m = u_noise_origin_m + v_position.xyz;
    float distance_m = length(v_position.xyz);
    float pixel_m = distance_m * u_pixel;
    float blur_m =
        max(sqrt(pixel_m * clamp(length(dFdy(v_position.xz)), pixel_m, 6.0 * pixel_m)), 0.25);
    float texel_m = u_level_texel_m * exp2(next_share());

    vec2 rough = rise;
    float afar = smoothstep(100.0, 400.0, distance_m);
    float raised = add_gullies(world_m.xz, texel_m, pixel_m, afar, rough);
    site at = site_at(vec3(v_position.x, world_m.y, v_position.z), world_m.xz,
                      mix(rise, rough, 0.8), blur_m, texel_m, u_glade_m);
    // A shadow texel is twice as wide, and centred on the first of the two that it covers.
    at.hollow = lod_sample(u_ground, u_next_ground, v_places + 0.5 / u_level_sizes.xxyy).w;
    at.crease = clamp(-0.35 * raised, -0.4, 0.4);
    at.afar = afar;
    at.speck = noise4(turned(world_m.zx) / 2048.0, blur_m * 5.0 / 2048.0);
    // Sharpens the edges that a magnified texel blurs.
    land_cover land = land_cover_at(v_position.xz, u_places[2]);
    land.surface_share = smoothstep(0.0, 1.0, land.surface_share);
#ifdef COVER
    vec4 control =
        texelFetch(u_control, ivec2(fract(v_control_places.xy) * vec2(textureSize(u_control, 0))), 0);
    thin_forest(at, control);
    add_river(land, control);
#endif
    float natural;
    ground made = mapped_ground(at, world_m.xz, land, rise, natural);

    // Layered rock has ledges, with shade under them.
    float bed =
        noise4(vec2(world_m.y + 5.0 * at.middle.y + 2.0 * at.fine.y, world_m.x / 64.0) / 512.0,
               blur_m / 512.0)
            .z;
    float undercut = at.local.desert * made.detail * made.detail *
                     edge(0.005 - abs(bed) + 0.15 * at.middle.w + 0.15 * at.fine.z, 0.02);
    made.albedo *= 1.0 - 0.5 * undercut;

    // Snow and soil fill the gullies that bare rock shows.
    made.bumps = 0.0;
    rise = mix(rise, rough, natural * (0.5 + 0.5 * made.detail));
    rise = rise * u_steepening + natural * bump_slopes(at, made, rise);
    normal = normalize(vec3(-rise.x, 1.0, -rise.y));

    // A texel blurs a shadow's edge, which ribs and crags should break instead.
    
    float sun = light.z - 0.5 + 0.25 * clamp(raised + at.middle.x + at.fine.x, -1.0, 1.0);
    vec2 visibility = vec2(edge(sun, clamp(2.0 * blur_m / texel_m, 0.12, 0.25)),
                           light.w * (1.0 - 0.8 * max(at.crease, 0.0)));
    surface own = plain_surface(max(made.albedo, 0.0), normal, visibility);
    own.kind = made.detail;
    own.detail = 1.0 + 0.4 * at.local.desert;
    write_ground(own);
}
