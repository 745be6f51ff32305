// The baseline for a GPU: the usual quadtree of instanced, skirted patches, each picked by its own
// error, with heights fetched in the vertex shader. It holds the whole terrain in one texture, so
// it neither streams nor morphs. DETAIL is the largest error of a patch, in pixels.
#include "harness.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <string>

/// On a patch's side.
constexpr int CELLS = 8;

using Vec = std::array<float, 3>;

struct Node {
    float low_m, high_m, error_m;
};

struct Patch {
    float col, row, step, skirt_m;
};

struct Frustum {
    Vec eye;
    std::array<Vec, 4> planes; ///< Through the eye, facing inward.
    float focal_px;
};

/// Level k has patches of `CELLS << k` samples a side, row by row.
using Quadtree = std::vector<std::vector<Node>>;

static float dot(Vec a, Vec b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static int patches_across(const Run &run, int level) {
    return (run.size - 1) / (CELLS << level);
}

/// The height at a sample of the mesh whose vertices are `step` samples apart.
static float drawn_height_m(const Run &run, int step, int col, int row) {
    const int c = std::min(col, run.size - 2) & -step;
    const int r = std::min(row, run.size - 2) & -step;
    const float u = float(col - c) / float(step);
    const float v = float(row - r) / float(step);
    const float first = run.height_m(c, r);
    const float last = run.height_m(c + step, r + step);
    const float middle = u > v ? run.height_m(c + step, r) : run.height_m(c, r + step);
    return first + (middle - first) * std::max(u, v) + (last - middle) * std::min(u, v);
}

static Node measure(const Run &run, int level, int i, int j) {
    const int side = CELLS << level;
    Node node{INFINITY, -INFINITY, 0};
    for (int row = j * side; row <= (j + 1) * side; row++) {
        for (int col = i * side; col <= (i + 1) * side; col++) {
            const float height_m = run.height_m(col, row);
            const float error_m = std::abs(height_m - drawn_height_m(run, 1 << level, col, row));
            node = {std::min(node.low_m, height_m), std::max(node.high_m, height_m),
                    std::max(node.error_m, error_m)};
        }
    }
    return node;
}

static Quadtree build_quadtree(const Run &run) {
    Quadtree tree;
    for (int level = 0; patches_across(run, level) > 0; level++) {
        const int across = patches_across(run, level);
        tree.emplace_back();
        for (int k = 0; k < across * across; k++) {
            tree.back().push_back(measure(run, level, k % across, k / across));
        }
    }
    return tree;
}

static void select_patches(const Run &run, const Quadtree &tree, const Frustum &view, int level,
                           int i, int j, std::vector<Patch> &chosen) {
    const Node &node = tree[level][j * patches_across(run, level) + i];
    const float side_m = float(CELLS << level) * run.spacing_m;
    const Vec low{float(i) * side_m - view.eye[0], node.low_m - view.eye[1],
                  float(j) * side_m - view.eye[2]};
    const Vec high{low[0] + side_m, node.high_m - view.eye[1], low[2] + side_m};
    Vec corner{};
    for (const Vec &plane : view.planes) {
        for (int k = 0; k < 3; k++) {
            corner[k] = plane[k] > 0 ? high[k] : low[k];
        }
        if (dot(corner, plane) < 0) {
            return;
        }
    }
    for (int k = 0; k < 3; k++) {
        corner[k] = std::clamp(0.0F, low[k], high[k]);
    }
    const float allowed_m = run.detail * std::sqrt(dot(corner, corner)) / view.focal_px;
    if (level == 0 || node.error_m <= allowed_m) {
        chosen.push_back({float(i * CELLS << level), float(j * CELLS << level), float(1 << level),
                          4 * allowed_m + 1});
        return;
    }
    for (int k = 0; k < 4; k++) {
        select_patches(run, tree, view, level - 1, 2 * i + k % 2, 2 * j + k / 2, chosen);
    }
}

static GLuint use_program() {
    const GLuint program = glCreateProgram();
    for (auto [stage, path] : {std::pair{GL_VERTEX_SHADER, SHADER_DIR "/patches.vert"},
                               {GL_FRAGMENT_SHADER, SHADER_DIR "/patches.frag"}}) {
        std::string source;
        std::getline(std::ifstream(path), source, '\0');
        const char *text = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (glGetError() != GL_NO_ERROR) {
        fail("the shaders in " SHADER_DIR " do not link");
    }
    return program;
}

/// Heights go to texture unit 0, and normals to 1.
static void upload_terrain(const Run &run) {
    const int n = run.size;
    std::vector<unsigned char> normals(size_t(n) * n * 4);
    for (int row = 1; row < n - 1; row++) {
        for (int col = 1; col < n - 1; col++) {
            const Vec v{run.height_m(col - 1, row) - run.height_m(col + 1, row), 2 * run.spacing_m,
                        run.height_m(col, row - 1) - run.height_m(col, row + 1)};
            for (int k = 0; k < 3; k++) {
                normals[(size_t(row) * n + col) * 4 + k] =
                    static_cast<unsigned char>(127.5F + 127 * v[k] / std::sqrt(dot(v, v)));
            }
        }
    }
    GLuint textures[2];
    glGenTextures(2, textures);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, n, n, 0, GL_RED, GL_FLOAT, run.heights_m.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, n, n, 0, GL_RGBA, GL_UNSIGNED_BYTE, normals.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

template <class T> static void fill_buffer(GLenum target, const std::vector<T> &items, GLenum use) {
    glBufferData(target, GLsizeiptr(items.size() * sizeof(T)), items.data(), use);
}

/// One patch: a grid with one more ring of vertices, which hangs down as the skirt.
/// Leaves the instance buffer bound, and returns the count of indices.
static GLsizei upload_patch() {
    constexpr int ROW = CELLS + 3;
    std::vector<Vec> corners;
    std::vector<GLushort> indices;
    for (int k = 0; k < ROW * ROW; k++) {
        const int i = k % ROW - 1;
        const int j = k / ROW - 1;
        const int col = std::clamp(i, 0, CELLS);
        const int row = std::clamp(j, 0, CELLS);
        corners.push_back({float(col), float(row), float(col != i || row != j)});
        if (i <= CELLS && j <= CELLS) {
            for (const int offset : {0, ROW + 1, 1, 0, ROW, ROW + 1}) {
                indices.push_back(k + offset);
            }
        }
    }
    GLuint array = 0;
    GLuint buffers[3];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(3, buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    fill_buffer(GL_ARRAY_BUFFER, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[2]);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glVertexAttribDivisor(1, 1);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return GLsizei(indices.size());
}

/// Sets the camera's uniforms.
static Frustum look(const Run &run, GLuint program, const Waypoint &pose) {
    const float yaw = pose.yaw_deg * RADIANS_PER_DEGREE;
    const float pitch = pose.pitch_deg * RADIANS_PER_DEGREE;
    const Vec ahead{sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)};
    const Vec right{cosf(yaw), 0, sinf(yaw)};
    const Vec up{-sinf(yaw) * sinf(pitch), cosf(pitch), cosf(yaw) * sinf(pitch)};
    const float half_y = tanf(FOV_DEG / 2 * RADIANS_PER_DEGREE);
    const float half_x = half_y * float(run.width_px) / float(run.height_px);
    Frustum view{{pose.x, pose.y, pose.z}, {}, 0.5F * float(run.height_px) / half_y};
    for (int k = 0; k < 3; k++) {
        view.planes[0][k] = ahead[k] * half_x + right[k];
        view.planes[1][k] = ahead[k] * half_x - right[k];
        view.planes[2][k] = ahead[k] * half_y + up[k];
        view.planes[3][k] = ahead[k] * half_y - up[k];
    }
    for (auto [name, value] :
         {std::pair{"u_eye", view.eye}, {"u_ahead", ahead}, {"u_right", right}, {"u_up", up}}) {
        glUniform3fv(glGetUniformLocation(program, name), 1, value.data());
    }
    const float range_m = run.far_m - NEAR_M;
    glUniform4f(glGetUniformLocation(program, "u_projection"), 1 / half_x, 1 / half_y,
                (run.far_m + NEAR_M) / range_m, -2 * run.far_m * NEAR_M / range_m);
    return view;
}

int main(int argc, char **argv) {
    const Run run(argc, argv);
    run.open_context(true);
    const Quadtree tree = build_quadtree(run);
    upload_terrain(run);
    const GLsizei index_count = upload_patch();
    const GLuint program = use_program();
    glUniform1i(glGetUniformLocation(program, "u_normals"), 1);
    glUniform1f(glGetUniformLocation(program, "u_spacing"), run.spacing_m);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);

    std::vector<Patch> chosen;
    run.fly([&](const Waypoint &pose) {
        chosen.clear();
        select_patches(run, tree, look(run, program, pose), int(tree.size()) - 1, 0, 0, chosen);
        fill_buffer(GL_ARRAY_BUFFER, chosen, GL_STREAM_DRAW);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawElementsInstanced(GL_TRIANGLES, index_count, GL_UNSIGNED_SHORT, nullptr,
                                GLsizei(chosen.size()));
    });
    run.finish(false);
}
