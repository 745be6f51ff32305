// The aerial-perspective volume. Both the shaders and the C code include this.

#define AERIAL_COLUMNS 32
#define AERIAL_ROWS 64
#define AERIAL_SLICES 8

// The distance of the first slice, and each next one's over the last, as a power of two.
#define AERIAL_FIRST_M 400.0
#define AERIAL_OCTAVES 1.1
