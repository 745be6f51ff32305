// What a map says is on the ground: see land_texel in renderer/base/land_cover.h.

const int GROUND_TOWN = 1, GROUND_FARMLAND = 2, GROUND_GRASS = 3, GROUND_WETLAND = 4,
          GROUND_SAND = 5, GROUND_ROCK = 6, GROUND_ICE = 7;
const int SURFACE_STREAM = 1, SURFACE_STILL_WATER = 2, SURFACE_SEA = 3, SURFACE_PATH = 4,
          SURFACE_TRACK = 5, SURFACE_ROAD = 6, SURFACE_ROOF = 7;

struct land_cover {
    float woods; // from -1 for open ground to 1
    int ground_class, surface_class;
    float ground_share, surface_share;
    float flow_turns;
    bool is_dry; // even below the sea
};

const land_cover UNMAPPED = land_cover(0.0, 0, 0, 0.0, 0.0, 0.0, false);

land_cover decode_land(vec4 texel) {
    ivec4 bytes = ivec4(texel * 255.0 + 0.5);
    return land_cover(float(((bytes.x ^ 128) >> 1) - 64) / 63.0, bytes.y & 7, bytes.z & 7,
                      float(bytes.y >> 3) / 31.0, float(bytes.z >> 3) / 31.0, texel.w,
                      (bytes.x & 1) == 1 && (bytes.z & 7) != SURFACE_SEA);
}

#ifdef LAND
uniform sampler2D u_land;

// Filters the shares of four texels, and takes each class from the one that has most of it.
// `mapping` is a level_mapping(), or zeros for none.
land_cover land_cover_at(vec2 position_m, vec4 mapping) {
    land_cover sum = UNMAPPED;
    ivec2 size = textureSize(u_land, 0);
    vec2 texel = fract(position_m * mapping.xy + mapping.zw) * vec2(size) - 0.5;
    vec2 most = vec2(0.0);
    for (int i = 0; i < 4 && mapping.x != 0.0; i++) {
        vec2 corner = floor(texel) + vec2(i & 1, i >> 1);
        vec2 weights = 1.0 - abs(texel - corner);
        float weight = weights.x * weights.y;
        land_cover own = decode_land(texelFetch(u_land, (ivec2(corner) + size) % size, 0));
        vec2 shares = weight * vec2(own.ground_share, own.surface_share);
        sum.woods += weight * own.woods;
        sum.ground_share += shares.x;
        sum.surface_share += shares.y;
        sum.ground_class = shares.x > most.x ? own.ground_class : sum.ground_class;
        sum.surface_class = shares.y > most.y ? own.surface_class : sum.surface_class;
        sum.flow_turns = shares.y > most.y ? own.flow_turns : sum.flow_turns;
        sum.is_dry = own.is_dry && (i == 0 || sum.is_dry);
        most = max(most, shares);
    }
    return sum;
}
#else
land_cover land_cover_at(vec2 position_m, vec4 mapping) {
    return UNMAPPED;
}
#endif

// Adds a river that a brush has cut, from a texel of the control map.
void add_river(inout land_cover land, vec4 control) {
    int layers = int(control.r * 255.0 + 0.5);
    if ((layers & 8) != 0 && control.g > land.surface_share) {
        land.surface_class = SURFACE_STREAM;
        land.surface_share = control.g;
        land.flow_turns = float((layers & 7) + 8 * (layers >> 4)) / 128.0;
    }
}
