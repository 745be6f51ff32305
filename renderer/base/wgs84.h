// The Earth's ellipsoid, and the projection of web maps on it.
#pragma once

#define WGS84_RADIUS_M 6378137.0
#define WGS84_POLAR_RADIUS_M 6356752.314245
#define WGS84_ECCENTRICITY_SQUARED 0.00669437999014

#define WEB_MERCATOR_WIDTH_M 40075016.68557849
#define WEB_MERCATOR_WKT                                                                       \
    "PROJCS[\"WGS 84 / Pseudo-Mercator\",GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\","                \
    "SPHEROID[\"WGS 84\",6378137,298.257223563]],PRIMEM[\"Greenwich\",0],"                     \
    "UNIT[\"degree\",0.0174532925199433]],PROJECTION[\"Mercator_1SP\"],UNIT[\"metre\",1],"     \
    "EXTENSION[\"PROJ4\",\"+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0 " \
    "+k=1 +units=m +nadgrids=@null +wktext +no_defs\"],AUTHORITY[\"EPSG\",\"3857\"]]"
