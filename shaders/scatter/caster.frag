#include "scatter/cutout.glsl"

void main() {
    cutout_texel();
}
