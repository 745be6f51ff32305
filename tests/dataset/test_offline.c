// A local file never reaches the network or runs code. The only address is this test's own server.
#define _POSIX_C_SOURCE 200809L
#include "support/gis_files.h"

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"
#include "support/loopback.h"
#include "support/posix.h"
#include "system/folders.h"

#include <SDL_thread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define VRT(band)                                                                      \
    "<VRTDataset rasterXSize='48' rasterYSize='32'><VRTRasterBand dataType='Float32' " \
    "band='1'" band "</VRTRasterBand></VRTDataset>"
#define VRT_OF(source) \
    VRT("><SimpleSource><SourceFilename>" source "</SourceFilename></SimpleSource>")

typedef struct server {
    intptr_t socket;
    char url[LOOPBACK_URL_BYTES];
    atomic_int connections;
    atomic_bool stopping;
} server;

static int serve(void *user) {
    server *own = user;
    while (!own->stopping) {
        int client = loopback_accept(own->socket);
        if (client >= 0) {
            own->connections++;
            close(client);
        }
    }
    return 0;
}

static void no_reference_in_a_file_reaches_the_network(void **state) {
    (void)state;
    static server own;
    own.socket = loopback_listen(own.url);
    SDL_Thread *thread = SDL_CreateThread(serve, "server", &own);
    const char *const files[][2] = {
        {"wms.xml",
         "<GDAL_WMS><Service name='TMS'><ServerUrl>%s/${z}/${x}/${y}.png</ServerUrl></Service>"
         "<DataWindow><TileLevel>0</TileLevel></DataWindow><BandsCount>1</BandsCount></GDAL_WMS>"},
        {"wms.vrt", VRT_OF("wms.xml")},
        {"curl.vrt", VRT_OF("/vsicurl/%s/a.tif")},
        {"stream.vrt", VRT_OF("/vsicurl_streaming/%s/a.tif")},
        {"query.vrt", VRT_OF("/vsicurl?url=%s/a.tif")},
        {"crs.vrt", "<VRTDataset rasterXSize='48' rasterYSize='32'><SRS>%s/crs</SRS></VRTDataset>"},
        {"warped.vrt",
         "<VRTDataset rasterXSize='48' rasterYSize='32' subClass='VRTWarpedDataset'>"
         "<VRTRasterBand dataType='Float32' band='1' subClass='VRTWarpedRasterBand'/>"
         "<GDALWarpOptions><SourceDataset>NETCDF:\"%s/a.nc\":z</SourceDataset></GDALWarpOptions>"
         "</VRTDataset>"},
        {"zip.vrt", VRT_OF("/vsizip//vsicurl/%s/a.zip/a.tif")},
        {"http.vrt", VRT_OF("%s/a.tif")},
        {"dap.vrt", VRT_OF("NETCDF:\"%s/a.nc\":z")},
        {"raw.vrt",
         VRT(" subClass='VRTRawRasterBand'><SourceFilename>/vsicurl/%s/a.raw</SourceFilename>")},
        {"remote.mrf", "<MRF_META><Raster><Size x='48' y='32' "
                       "c='1'/><IndexFile>/vsicurl/%s/a.idx</IndexFile></Raster></MRF_META>"},
    };
    translate("ground.tif", " ");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char text[1024];
        snprintf(text, sizeof text, files[i][1], own.url);
        write_text(files[i][0], text);
        assert_refused(files[i][0], (scarp_dataset_desc){0}, "");
    }
    assert_refused("ground.tif", (scarp_dataset_desc){.imagery_path = "wms.xml"}, "");
    assert_int_equal(rename("curl.vrt", "ground.tif.msk") | rename("http.vrt", "ground.tif.ovr"),
                     0);
    run_scarp("info ground.tif");
    char sidecar[256];
    snprintf(sidecar, sizeof sidecar,
             "<PAMDataset><Metadata domain='OVERVIEWS'><MDI "
             "key='OVERVIEW_FILE'>/vsicurl/%s/a.ovr</MDI></Metadata></PAMDataset>",
             own.url);
    translate("photo.tif", "-ot UInt16");
    write_text("photo.tif.aux.xml", sidecar);
    scarp_dataset_close(
        open_terrain("photo.tif", (scarp_dataset_desc){.imagery_path = "photo.tif"}, NULL));
    assert_int_equal(atomic_load(&own.connections), 0);

    // The program's own use of GDAL is not confined, which also shows that the server counts.
    const gdal_library *gdal = gdal_load();
    char name[128];
    snprintf(name, sizeof name, "%s/own.wkt", own.url);
    gdal_enter(gdal);
    OGRSpatialReferenceH crs = gdal->OSRNewSpatialReference(NULL);
    gdal->OSRSetFromUserInput(crs, name);
    gdal->OSRDestroySpatialReference(crs);
    gdal_leave(gdal);
    assert_true(own.connections > 0 || ON_WINDOWS); // The GDAL built for the zip has no client.
    own.stopping = true;
    SDL_WaitThread(thread, NULL);
    loopback_close(own.socket);
}

static void python_in_a_vrt_is_not_run_even_if_gdal_is_told_to(void **state) {
    (void)state;
    setenv("GDAL_VRT_ENABLE_PYTHON", "YES", 1);
    write_text("code.vrt",
               VRT(" subClass='VRTDerivedRasterBand'><PixelFunctionType>f</PixelFunctionType>"
                   "<PixelFunctionLanguage>Python</PixelFunctionLanguage><PixelFunctionCode>\n"
                   "open('ran', 'w')\ndef f(*a, **k): pass\n</PixelFunctionCode>"));
    assert_refused("code.vrt", (scarp_dataset_desc){0}, "disabled");
    assert_false(path_exists("ran"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_reference_in_a_file_reaches_the_network),
        cmocka_unit_test(python_in_a_vrt_is_not_run_even_if_gdal_is_told_to),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
#else
int main(void) {
    return 0;
}
#endif
