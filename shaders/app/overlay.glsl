// The kinds of shape that the overlay is made of.

const int SHAPE_BOX = 0;     // size: the corners' radius
const int SHAPE_LINE = 1;    // size: half the width
const int SHAPE_GLYPH = 2;   // size: the angle in radians; texture coordinates: texels
const int SHAPE_PICTURE = 3;
const int SHAPE_HILLSHADE = 4;  // size: metres between texels
