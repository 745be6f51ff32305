// Noise of one step of an 8-bit colour, to hide the steps of a gradient. It comes from the last
// bits of any number that differs between pixels, as gl_FragCoord is slow in llvmpipe.
float dither(float varying_value) {
    return float((floatBitsToInt(varying_value) * 40503 >> 8) & 255) / 65025.0 - 0.5 / 255.0;
}
