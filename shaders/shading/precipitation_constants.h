// Rain and snow. Both the shaders and the C code include this.

// The side of the box around the eye in which they fall.
#define PRECIPITATION_M 32.0
