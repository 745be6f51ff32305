// A quad that covers a flame, and the rays through it in the flame's own space.

#include "fire/flame.glsl"

// Across the wind, up the axis and downwind, in diameters, heights and diameters.
vec3 flame_space(vec3 shown_m) {
    return shown_m * mat3(cross(u_axis, u_downwind), u_axis, u_downwind) / u_size_m.xyx;
}

void main() {
    vec3 foot_m = scarp_drawn(u_foot_m) * u_stretch;
    vec3 middle_m = foot_m + u_axis * (BOUND_MIDDLE.y * u_size_m.y);
    float distance_m = max(length(middle_m), 1e-4);
    vec3 view_dir = middle_m / distance_m;

    // The outline of the bounding ellipsoid, which perspective swells and shifts.
    vec2 radii_m = BOUND_RADII.xy * u_size_m.xy;
    float end_on = dot(view_dir, u_axis);
    vec2 shares = vec2(abs(end_on), sqrt(max(1.0 - end_on * end_on, 0.0)));
    float deep = length(radii_m * shares.yx) / distance_m;
    float swell = inversesqrt(max(1.0 - deep * deep, 0.05));
    vec2 half_m = vec2(radii_m.x, length(radii_m * shares) * swell) * swell;
    float shift_m = -end_on * shares.y * (radii_m.y * radii_m.y - radii_m.x * radii_m.x) *
                    swell * swell / distance_m;
    vec3 corner_m =
        middle_m + facing(view_dir, u_axis) * (quad_corner(gl_VertexID) * half_m + vec2(0.0, shift_m));

    // A torch's head is inside its flame, and the nearest logs of a pile are in front.
    float depth_m = min(distance_m, dot(foot_m, view_dir)) - u_size_m.x * (is_torch() ? 0.5 : 0.1);
    gl_Position = shown_to_clip(corner_m * max(depth_m / distance_m, 0.3));
    v_ray = flame_space(corner_m);
    float wide_px = u_size_m.x / (distance_m * u_pixel);
    v_eye = vec4(flame_space(-foot_m), smoothstep(0.7, 2.0, wide_px) * min(u_brightness, 1.0) *
                                           (1.0 - smoothstep(0.75, 0.97, deep)) *
                                           sqrt(scarp_air_before(u_foot_m).clarity.r));
}
