// What a Windows program asks for by defining a variable.

/// On a laptop with two GPUs, NVIDIA's and AMD's drivers then use the discrete one.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;

/// MinGW's start-up code then expands wildcards, which the shells of Windows do not.
int _dowildcard = 1;
