// The layer of cumulus. Both the shaders and the C code include this.

// The period of its weather, its base over the valleys, and its depth.
#define CLOUD_TILE_KM 85.0
#define CLOUD_BASE_KM 2.0
#define CLOUD_DEPTH_KM 1.3

// It curves more than the Earth, which brings its horizon within reach of the march.
#define CLOUD_PLANET_KM 2500.0

// Texels of the panorama that are narrower than this get finer clouds.
#define CLOUD_FINE_TEXEL_RAD 0.003
