// Blends a frame with its history, which is reprojected by depth and clamped to the colours around
// each pixel (Karis, "High Quality Temporal Supersampling", 2014).

uniform sampler2D u_frame, u_frame_depth, u_history;
uniform vec4 u_slices;  // 1 / depth as a line over the stored depth: the near slice's, then the far
uniform float u_split;  // the least stored depth of the near slice
uniform mat4 u_to_last; // from (pixel, 1, 1 / depth) to the last frame's pixel, in xy over w

out vec4 o_colour;

// Catmull-Rom without its corners, in five taps. Bilinear filtering would blur more in each frame.
vec3 history_at(vec2 pixel) {
    vec2 per_size = 1.0 / vec2(textureSize(u_history, 0));
    vec2 first = floor(pixel - 0.5) + 0.5;
    vec2 t = pixel - first;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t);
    vec2 after = -0.5 * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = (first + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) * per_size;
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
    vec3 now = texelFetch(u_frame, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 least = now;
    vec3 most = now;
    float stored = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 near = clamp(ivec2(gl_FragCoord.xy) + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
        vec3 colour = texelFetch(u_frame, near, 0).rgb;
        least = min(least, colour);
        most = max(most, colour);
        // An edge moves with what is in front.
        stored = i % 2 == 0 ? max(stored, texelFetch(u_frame_depth, near, 0).x) : stored;
    }
    vec2 line = stored < u_split ? u_slices.zw : u_slices.xy;
    vec4 last =
        u_to_last * vec4(gl_FragCoord.xy, 1.0, stored > 0.0 ? line.x * stored + line.y : 0.0);
    vec2 pixel = last.xy / max(last.w, 1e-6);
    if (last.w <= 0.0 || any(greaterThan(abs(2.0 * pixel - vec2(size)), vec2(size)))) {
        o_colour = vec4(now, 1.0);
        return;
    }
    // Fast motion hides shimmer, and would smear whatever moves with the eye.
    float speed = distance(pixel, gl_FragCoord.xy);
    float kept = 0.75 / (1.0 + 0.1 * speed) * (1.0 - smoothstep(8.0, 24.0, speed));
    o_colour = vec4(mix(now, clamp(history_at(pixel), least, most), kept), 1.0);
}
