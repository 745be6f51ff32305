// Blends a jittered frame with its history, which is reprojected by depth and clamped to the colours
// around each pixel (Karis, "High Quality Temporal Supersampling", 2014). With TONE_MAP the frame is
// linear light and the history is sRGB, so that a bright sample cannot outweigh the others.

#include "gl/depth.glsl"
#include "post/display.glsl"

uniform sampler2D u_frame, u_history;
uniform vec2 u_blend; // the frame's weight at rest, and how far the history may be from its colours

in vec3 v_last;      // the pixel in the last frame, in xy over z, if it is infinitely far
uniform vec3 u_parallax; // and what that gains with 1 / depth
in vec2 v_pixel;
out vec4 o_colour;

const float SHARPNESS = 0.68; // 0.5 is Catmull-Rom, which still blurs a little in each frame
const float LENIENCE = 0.8;   // what is thinner than a pixel may be missing from one frame

// A cubic filter without its corners, in five taps.
vec3 history_at(vec2 pixel) {
    vec2 per_size = 1.0 / vec2(textureSize(u_history, 0));
    vec2 first = floor(pixel - 0.5) + 0.5;
    vec2 t = pixel - first;
    vec2 before = -SHARPNESS * t * (1.0 - t) * (1.0 - t);
    vec2 after = -SHARPNESS * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = (first + (t * t * (3.0 - 2.0 * t) - before) / inner) * per_size;
    vec4 ends = vec4(first - 1.0, first + 2.0) * per_size.xyxy;
    vec4 weights = vec4(before, after) * inner.yxyx;
    vec3 sum = textureLod(u_history, middle, 0.0).rgb * (inner.x * inner.y) +
               textureLod(u_history, vec2(ends.x, middle.y), 0.0).rgb * weights.x +
               textureLod(u_history, vec2(middle.x, ends.y), 0.0).rgb * weights.y +
               textureLod(u_history, vec2(ends.z, middle.y), 0.0).rgb * weights.z +
               textureLod(u_history, vec2(middle.x, ends.w), 0.0).rgb * weights.w;
    return sum / (inner.x * inner.y + dot(weights, vec4(1.0)));
}

void main() {
    ivec2 size = textureSize(u_frame, 0);
    vec3 now = texelFetch(u_frame, ivec2(v_pixel), 0).rgb;
    vec3 least = now;
    vec3 most = now;
    for (int i = 0; i < 4; i++) {
        ivec2 step = (i < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (i % 2 * 2 - 1);
        vec3 colour = texelFetch(u_frame, clamp(ivec2(v_pixel) + step, ivec2(0), size - 1), 0).rgb;
        least = min(least, colour);
        most = max(most, colour);
    }
#ifdef TONE_MAP
    // Near one colour, the tone curve is close to a square root.
    vec3 shown = scarp_display(now);
    vec3 scale = (shown + 1e-3) * inversesqrt(now + 1e-6);
    least = scale * sqrt(least);
    most = scale * sqrt(most);
    now = shown;
#endif
    // An edge moves with what is in front.
    vec4 stored = textureGather(u_depth, (v_pixel + 0.25) / vec2(size));
    float nearest = max(max(stored.x, stored.y), max(stored.z, stored.w));
    vec3 last = v_last + u_parallax * (nearest > 0.0 ? per_depth_m(nearest) : 0.0);
    vec2 pixel = last.xy / max(last.z, 1e-6);
    if (last.z <= 0.0 || any(greaterThan(abs(2.0 * pixel - vec2(size)), vec2(size)))) {
        o_colour = vec4(now, 1.0);
        return;
    }
    // Fast motion hides shimmer, and would smear whatever moves with the eye.
    float speed = distance(pixel, v_pixel);
    float kept = (1.0 - u_blend.x) * (1.0 - smoothstep(8.0, 24.0, speed));
    kept /= 1.0 + 0.01 * speed * speed;
    vec3 slack = u_blend.y + LENIENCE * (most - least) / (1.0 + speed);
    vec3 history = clamp(history_at(pixel), least - slack, most + slack);
    o_colour = vec4(mix(now, history, kept), 1.0);
}
