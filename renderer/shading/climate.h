// A coarse model of the Earth's climate, good to some hundreds of metres and kilometres. Its curves
// and its dry regions are estimates, and are not fitted to any data. Calls no GL.
#pragma once

typedef struct climate {
    double tree_line_m;
    double snow_line_m; ///< In the given season.
    double dryness;     ///< 0 for rain forest, 0.5 for steppe and scrub, 1 for bare desert.
    double red_rock;    ///< From 0 to 1, where the country is of layered sandstone.
} climate;

/// `utc_s` is as in `scarp_look`; 0 stands for early summer.
climate climate_at(double latitude_deg, double longitude_deg, double utc_s);

/// Of broad leaves, each from 0 to 1.
typedef struct foliage {
    double turned, fallen;
} foliage;

foliage foliage_at(double latitude_deg, double utc_s);
