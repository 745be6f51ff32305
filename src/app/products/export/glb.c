// Binary glTF 2.0. Its one buffer holds the vertices, the indices and a JPEG.
#include "app/products/export/mesh_formats.h"

#include <cJSON.h>
#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
enum { QUOTED_CREDIT_BYTES = 6 * SCARP_ATTRIBUTION_BYTES + 8 }; ///< With every byte escaped.

typedef struct gltf_vertex {
    vec3 position_m, normal;
    float uv[2];
} gltf_vertex;

typedef struct gltf_mesh {
    const terrain_piece *piece;
    uint32_t *numbers; ///< For each sample, its vertex's index plus one; 0 if it has none.
    gltf_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count, jpeg_bytes;
    vec3 min_m, max_m;
} gltf_mesh;

static void number_vertices(void *user, const scarp_texel corners[3]) {
    gltf_mesh *self = user;
    for (int i = 0; i < 3; i++) {
        uint32_t *number =
            &self->numbers[height_grid_index(self->piece->surface.field, corners[i])];
        *number = *number ? *number : (uint32_t)++self->vertex_count;
    }
}

static void place_vertex(const terrain_piece *piece, scarp_texel sample, gltf_vertex *vertex) {
    const height_grid *field = piece->surface.field;
    scarp_vec2 at = {(double)(sample.x - field->box.min.x), (double)(sample.z - field->box.min.z)};
    vertex->position_m[0] = (float)(at.x * field->spacing_m.x);
    vertex->position_m[1] = (float)(height_grid_at(field, sample) * piece->exaggeration);
    vertex->position_m[2] = (float)(at.z * field->spacing_m.z);
    vertex->uv[0] = (float)(at.x / (double)(box_width(field->box) - 1));
    vertex->uv[1] = (float)(at.z / (double)(box_height(field->box) - 1));
}

/// A vertex's normal is the sum of its triangles', weighted by their areas.
static void add_triangle(void *user, const scarp_texel corners[3]) {
    gltf_mesh *self = user;
    gltf_vertex *vertices[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index =
            self->numbers[height_grid_index(self->piece->surface.field, corners[i])] - 1;
        self->indices[self->index_count++] = index;
        vertices[i] = &self->vertices[index];
        place_vertex(self->piece, corners[i], vertices[i]);
    }
    vec3 sides[2];
    vec3 normal;
    glm_vec3_sub(vertices[1]->position_m, vertices[0]->position_m, sides[0]);
    glm_vec3_sub(vertices[2]->position_m, vertices[0]->position_m, sides[1]);
    glm_vec3_cross(sides[0], sides[1], normal);
    for (int i = 0; i < 3; i++) {
        glm_vec3_add(vertices[i]->normal, normal, vertices[i]->normal);
    }
}

static bool build_mesh(gltf_mesh *self) {
    const rtin *surface = &self->piece->surface;
    self->numbers =
        calloc((size_t)(box_width(surface->field->box) * box_height(surface->field->box)),
               sizeof *self->numbers);
    if (!self->numbers) {
        return false;
    }
    self->indices = calloc((size_t)rtin_visit(surface, number_vertices, self), sizeof(uint32_t[3]));
    self->vertices = calloc(self->vertex_count + 1, sizeof *self->vertices);
    if (!self->indices || !self->vertices) {
        return false;
    }
    rtin_visit(surface, add_triangle, self);
    glm_vec3_broadcast(INFINITY, self->min_m);
    glm_vec3_broadcast(-INFINITY, self->max_m);
    for (gltf_vertex *each = self->vertices; each < self->vertices + self->vertex_count; each++) {
        glm_vec3_normalize(each->normal);
        glm_vec3_minv(self->min_m, each->position_m, self->min_m);
        glm_vec3_maxv(self->max_m, each->position_m, self->max_m);
    }
    return true;
}

static size_t padding(size_t bytes) {
    return -bytes % 4;
}

/// The constants are OpenGL's.
static void describe(const gltf_mesh *self, char *json, size_t room) {
    char credit[QUOTED_CREDIT_BYTES] = "\"\"";
    cJSON text = {.type = cJSON_String, .valuestring = (char *)self->piece->credit};
    cJSON_PrintPreallocated(&text, credit, sizeof credit, false);
    size_t count = self->vertex_count;
    size_t vertex_bytes = count * sizeof(gltf_vertex);
    size_t index_bytes = self->index_count * sizeof(uint32_t);
    snprintf(
        json, room,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Scarp " SCARP_VERSION "\","
        "\"copyright\":%s},"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"Terrain\",\"mesh\":0}],"
        "\"meshes\":[{\"name\":\"Terrain\",\"primitives\":[{\"indices\":3,\"material\":0,"
        "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2}}]}],"
        "\"materials\":[{\"name\":\"Ground\",\"pbrMetallicRoughness\":"
        "{\"baseColorTexture\":{\"index\":0},\"metallicFactor\":0}}],"
        "\"textures\":[{\"source\":0,\"sampler\":0}],"
        "\"samplers\":[{\"magFilter\":9729,\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}],"
        "\"images\":[{\"bufferView\":2,\"mimeType\":\"image/jpeg\"}],"
        "\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu,"
        "\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]},"
        "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"type\":\"VEC3\","
        "\"count\":%zu},"
        "{\"bufferView\":0,\"byteOffset\":24,\"componentType\":5126,\"type\":\"VEC2\","
        "\"count\":%zu},"
        "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":32,\"target\":34962},"
        "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":34963},"
        "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
        "\"buffers\":[{\"byteLength\":%zu}]}",
        credit, count, self->min_m[0], self->min_m[1], self->min_m[2], self->max_m[0],
        self->max_m[1], self->max_m[2], count, count, self->index_count, vertex_bytes, vertex_bytes,
        index_bytes, vertex_bytes + index_bytes, self->jpeg_bytes,
        vertex_bytes + index_bytes + self->jpeg_bytes);
}

static void write_chunks(FILE *file, const gltf_mesh *self, const uint8_t *jpeg) {
    char json[2048 + QUOTED_CREDIT_BYTES];

    describe(self, json, sizeof json);
    size_t vertex_bytes = self->vertex_count * sizeof(gltf_vertex);
    size_t index_bytes = self->index_count * sizeof(uint32_t);
    uint32_t json_bytes = (uint32_t)(strlen(json) + padding(strlen(json)));
    uint32_t buffer_bytes =
        (uint32_t)(vertex_bytes + index_bytes + self->jpeg_bytes + padding(self->jpeg_bytes));
    uint32_t file_bytes = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json_bytes + buffer_bytes;
    fputs("glTF", file);
    fwrite((uint32_t[]){2, file_bytes, json_bytes}, 1, 12, file);
    fprintf(file, "JSON%-*s", (int)json_bytes, json);
    fwrite(&buffer_bytes, 1, 4, file);
    fwrite("BIN", 1, 4, file);
    fwrite(self->vertices, 1, vertex_bytes, file);
    fwrite(self->indices, 1, index_bytes, file);
    fwrite(jpeg, 1, self->jpeg_bytes, file);
    fwrite(&(uint32_t){0}, 1, padding(self->jpeg_bytes), file);
}

bool glb_write(FILE *file, const terrain_piece *piece, picture_strip texture) {
    gltf_mesh mesh = {.piece = piece};
    uint8_t *jpeg = picture_to_jpeg(texture, &mesh.jpeg_bytes);
    bool built = jpeg && build_mesh(&mesh);
    if (built) {
        write_chunks(file, &mesh, jpeg);
    }
    free(jpeg);
    free(mesh.numbers);
    free(mesh.vertices);
    free(mesh.indices);
    return built;
}
