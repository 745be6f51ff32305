// The same for a layer of an array.

#define ARRAY
#include "app/bench_sample.frag"
