// The texture formats that the streaming benchmark can send through the renderer's uploader.
#pragma once

#include "gl/wrap_texture.h"

typedef enum stream_format {
    FORMAT_R32F,
    FORMAT_R16,
    FORMAT_RG8,
    FORMAT_RGBA8,
    FORMAT_BC1,
    FORMAT_BC4,
    FORMAT_BC7
} stream_format;

extern const texel_format STREAM_FORMATS[];

/// Fails with SCARP_UNSUPPORTED if the driver lacks either.
scarp_status stream_format_check(stream_format format, texture_storage storage, scarp_error *error);

/// Copies a whole texture, or every layer of its array, to `texels`. It waits for the driver.
void wrap_texture_read(const wrap_texture *texture, void *texels);
