// Reads the renderer's own depth buffer: see renderer/gl/depth.h.

uniform sampler2D u_depth;
uniform vec4 u_depth_lines;  // 1 / depth as a line over the stored depth: the near slice's, the far
uniform float u_depth_split; // the least stored depth of the near slice

// Along the view's axis, in perspective.
float per_depth_m(float stored) {
    vec2 line = stored < u_depth_split ? u_depth_lines.zw : u_depth_lines.xy;
    return line.x * stored + line.y;
}
