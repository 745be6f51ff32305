// Each pixel holds a random place, and forest.glsl's score there.

out vec4 o_sample; // the place, and the score at a slope of 1/50 of the pixel's column

void main() {
    vec3 place_m = (random4(ivec2(gl_FragCoord.xy), 7).xyz - 0.5) * vec3(2e4, 6e3, 2e4);
    float noise = wide_noise(place_m.xz, 0.01).x + middle_noise(place_m.xz, 0.01).x;
    float slope = floor(gl_FragCoord.x) / 50.0;
    o_sample = vec4(place_m, forest_score(climate_at(place_m.xz), noise, place_m.y, slope, glade_share(place_m, u_glade_m)));
}
