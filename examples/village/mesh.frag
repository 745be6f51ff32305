// Flat faces in the terrain's light. It writes linear light; display.frag has the tone curve.

in vec3 v_at_m, v_glow, v_clarity;
in vec4 v_place, v_albedo;
out vec4 o_colour;

// From -1 to 1: waves that bend each other, which pass for weathering.
float mottle(vec3 place) {
    vec3 waves = sin(place + 2.0 * sin(1.7 * place.yzx + 1.5 * sin(2.9 * place.zxy)));
    return (waves.x + waves.y + waves.z) / 3.0;
}

void main() {
    vec3 normal = normalize(cross(dFdx(v_at_m), dFdy(v_at_m)));
    vec3 clear_m = v_at_m + 0.08 * normal; // Keeps a face out of its own shadow.
    vec3 light = scarp_daylight(v_at_m, normal, scarp_visibility(clear_m)) * v_place.w +
                 scarp_firelight(clear_m, normal) + v_albedo.a;
    vec3 albedo = v_albedo.rgb * (1.0 + 0.25 * mottle(2.0 * v_place.xyz));
    o_colour = vec4(scarp_through(scarp_air(v_glow, v_clarity), albedo * light), 1.0);
}
