// A plain block, with rows of windows to give it a scale.

#include "scatter/solid.glsl"

in vec2 v_wall, v_visibility;

void main() {
    vec2 bays = vec2(v_wall.x, v_wall.y / 2.8);
    vec2 blur = fwidth(bays) + 1e-3;
    vec2 pane = clamp((vec2(0.22, 0.2) - abs(fract(bays) - 0.5)) / blur + 0.5, 0.0, 1.0);
    float window = mix(pane.x * pane.y, 0.18, smoothstep(0.2, 0.5, max(blur.x, blur.y)));
    vec3 albedo = mix(v_albedo, vec3(0.03, 0.04, 0.05), window * step(v_normal.y, 0.5));
    surface own = plain_surface(albedo, v_normal, v_visibility);
    own.clear_m = 0.5;
    write_solid(own);
}
