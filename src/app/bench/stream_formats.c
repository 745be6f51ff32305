#include "app/bench/stream_formats.h"

#include "base/status.h"

const texel_format STREAM_FORMATS[] = {
    [FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 1, 4},
    [FORMAT_R16] = {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 1, 2},
    [FORMAT_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 1, 2},
    [FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, 4},
    [FORMAT_BC1] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, GL_UNSIGNED_BYTE, 4, 8},
    [FORMAT_BC4] = {GL_COMPRESSED_RED_RGTC1, GL_RED, GL_UNSIGNED_BYTE, 4, 8},
    [FORMAT_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM_ARB, GL_RGBA, GL_UNSIGNED_BYTE, 4, 16},
};

scarp_status stream_format_check(stream_format format, texture_storage storage,
                                 scarp_error *error) {
    const char *need = NULL;
    if (format == FORMAT_BC1 && !GLAD_GL_EXT_texture_compression_s3tc) {
        need = "bc1 needs GL_EXT_texture_compression_s3tc";
    } else if (format == FORMAT_BC7 && !GLAD_GL_ARB_texture_compression_bptc) {
        need = "bc7 needs GL_ARB_texture_compression_bptc";
    } else if (storage != STORAGE_MUTABLE && !GLAD_GL_ARB_texture_storage) {
        need = "immutable storage needs GL_ARB_texture_storage";
    }
    return need ? fail(error, SCARP_UNSUPPORTED, "%s, which this driver lacks", need) : SCARP_OK;
}

void wrap_texture_read(const wrap_texture *texture, void *texels) {
    texel_format format = texture->format;
    GLenum target = wrap_texture_bind(texture);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
    if (format.block == 1) {
        glGetTexImage(target, 0, format.channels, format.type, texels);
    } else {
        glGetCompressedTexImage(target, 0, texels);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
}
