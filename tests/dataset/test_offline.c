// A local file never reaches the network or runs code. The only address is this test's own server.
#define _POSIX_C_SOURCE 200809L
#include "support/gis_files.h"

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"
#include "system/folders.h"

#include <SDL_thread.h>
#include <arpa/inet.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define VRT(band)                                                                      \
    "<VRTDataset rasterXSize='48' rasterYSize='32'><VRTRasterBand dataType='Float32' " \
    "band='1'" band "</VRTRasterBand></VRTDataset>"
#define VRT_OF(source) \
    VRT("><SimpleSource><SourceFilename>" source "</SourceFilename></SimpleSource>")

typedef struct server {
    int socket;
    char url[64];
    atomic_int connections;
} server;

static int serve(void *user) {
    server *own = user;
    for (int client; (client = accept(own->socket, NULL, NULL)) >= 0; close(client)) {
        atomic_fetch_add(&own->connections, 1);
    }
    return 0;
}

static SDL_Thread *start_server(server *own) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    own->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (own->socket < 0 || bind(own->socket, (struct sockaddr *)&address, size) != 0 ||
        listen(own->socket, 16) != 0 ||
        getsockname(own->socket, (struct sockaddr *)&address, &size) != 0) {
        fail_msg("cannot listen on loopback");
    }
    snprintf(own->url, sizeof own->url, "http://127.0.0.1:%d", ntohs(address.sin_port));
    setenv("no_proxy", "*", 1);
    return SDL_CreateThread(serve, "server", own);
}

static void no_reference_in_a_file_reaches_the_network(void **state) {
    (void)state;
    static server own;
    SDL_Thread *thread = start_server(&own);
    const char *const files[][2] = {
        {"wms.xml",
         "<GDAL_WMS><Service name='TMS'><ServerUrl>%s/${z}/${x}/${y}.png</ServerUrl></Service>"
         "<DataWindow><TileLevel>0</TileLevel></DataWindow><BandsCount>1</BandsCount></GDAL_WMS>"},
        {"wms.vrt", VRT_OF("wms.xml")},
        {"curl.vrt", VRT_OF("/vsicurl/%s/a.tif")},
        {"stream.vrt", VRT_OF("/vsicurl_streaming/%s/a.tif")},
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
    snprintf(name, sizeof name, "/vsicurl/%s/own.tif", own.url);
    gdal_enter(gdal);
    assert_null(gdal->GDALOpenEx(name, GDAL_OF_RASTER, NULL, NULL, NULL));
    gdal_leave(gdal);
    assert_true(atomic_load(&own.connections) > 0);
    shutdown(own.socket, SHUT_RDWR);
    close(own.socket);
    SDL_WaitThread(thread, NULL);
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
