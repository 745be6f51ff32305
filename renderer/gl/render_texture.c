#include "gl/render_texture.h"

GLuint canvas_texture(GLenum format, int width, int height, GLenum wrap) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap);
    return texture;
}

void canvas_reset_unpacking(void) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_FALSE);
}

void canvas_aim(GLuint first, GLuint second) {
    static const GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, outputs[0], GL_TEXTURE_2D, first, 0);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, outputs[1], GL_TEXTURE_2D, second, 0);
    glDrawBuffers(second ? 2 : 1, outputs);
}

void canvas_paint(int x, int y, int width, int height) {
    glViewport(x, y, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
