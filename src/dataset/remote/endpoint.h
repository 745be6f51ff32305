// What a URL or a path leads to: a template of tiles, or one file. Either may be on a server.
#pragma once

#include "dataset/remote/ranged_file.h"

/// All zeros is closed.
typedef struct endpoint {
    char url[URL_LIMIT];
    char name[URL_NAME_LIMIT]; ///< For messages.
    http_client *http;         ///< NULL on disk.
    bool is_template;
    ranged_file file; ///< Open unless it is a template.
} endpoint;

/// Close it whatever the outcome.
scarp_status endpoint_open(endpoint *opened, const char *url, scarp_error *error);
void endpoint_close(endpoint *opened);
