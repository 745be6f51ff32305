// Keeps local files off the network where there is no sandbox, by leaving GDAL no way to it. Only
// drivers that read through GDAL's own calls are registered, its network file systems are replaced
// with empty ones, and its requests are refused.
#pragma once

#include <stdbool.h>

/// Once, in place of GDALAllRegister. False if this GDAL is too old. Without it, the other
/// functions do nothing.
bool gdal_offline_start(void *library);

/// A thread reads the user's files only between these two. They may nest.
void gdal_offline_enter(void);
void gdal_offline_leave(void);

/// NetCDF's library has a network client of its own, which any file could reach by naming a
/// dataset. So its driver is registered only between these two, while no other thread reads.
/// Call the second only if the first returned true.
bool gdal_offline_admit_netcdf(const char *name);
void gdal_offline_expel_netcdf(void);
