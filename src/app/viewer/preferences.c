#include "app/viewer/preferences.h"

#include "app/common/io/output.h"
#include "base/status.h"
#include "system/text_buffer.h"
#include "system/url.h"

#include <SDL_rwops.h>
#include <cJSON.h>
#include <stddef.h>

#define FIELD(name) #name, offsetof(preferences, name)

static const struct stored_number {
    const char *name;
    size_t offset;
    int min, max;
} NUMBERS[] = {
    {FIELD(x), -100000, 100000}, {FIELD(y), -100000, 100000}, {FIELD(width), 0, 16384},
    {FIELD(height), 0, 16384},   {FIELD(is_maximised), 0, 1}, {FIELD(text_size), 0, 3},
    {FIELD(minimap), 0, 2},      {FIELD(quality), 0, 3},      {FIELD(no_vsync), 0, 1},
    {FIELD(is_developer), 0, 1},
};

const char *words_value(const path_list *words, const char *option) {
    for (int i = words->count - 2; i > 0; i--) {
        if (strcmp(words->paths[i], option) == 0) {
            return words->paths[i + 1];
        }
    }
    return NULL;
}

static const char *operand_at(const path_list *words, int index) {
    return index < words->count && words->paths[index][0] != '-' ? words->paths[index] : NULL;
}

const char *words_terrain(const path_list *words) {
    return operand_at(words, 1);
}

void words_add_all(path_list *words, const path_list *from, int first) {
    for (int i = first; i < from->count; i++) {
        path_list_add(words, from->paths[i]);
    }
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_terrain(const path_list *a, const path_list *b) {
    for (int i = 1; operand_at(a, i) || operand_at(b, i); i++) {
        if (!is_same_text(operand_at(a, i), operand_at(b, i))) {
            return false;
        }
    }
    return words_terrain(a) || is_same_text(words_value(a, "--seed"), words_value(b, "--seed"));
}

const path_list *preferences_find(const preferences *self, const path_list *view) {
    const path_list *found = NULL;
    for (const path_list *each = self->recent; each < self->recent + self->recent_count; each++) {
        if (is_same_terrain(each, view) &&
            (!found || (words_value(each, "--edits") && !words_value(found, "--edits")))) {
            found = each;
        }
    }
    return found;
}

static void read_folder(const cJSON *root, const char *name, char folder[PATH_LIMIT]) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(root, name));
    text_copy(folder, text && path_is_folder(text) ? text : "", PATH_LIMIT);
}

static void read_view(preferences *self, const cJSON *view) {
    path_list words = {0};
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, view) {
        path_list_add(&words, cJSON_IsString(word) ? word->valuestring : "");
    }
    if (words.count > 0 && self->recent_count < RECENT_LIMIT) {
        self->recent[self->recent_count++] = words;
    } else {
        path_list_free(&words);
    }
}

void preferences_read(preferences *self, const char *path) {
    *self = (preferences){0};
    char *text = path ? SDL_LoadFile(path, NULL) : NULL;
    cJSON *root = cJSON_Parse(text);
    SDL_free(text);
    for (size_t i = 0; i < SDL_arraysize(NUMBERS); i++) {
        double value = cJSON_GetNumberValue(cJSON_GetObjectItem(root, NUMBERS[i].name));
        bool is_valid = value >= NUMBERS[i].min && value <= NUMBERS[i].max;
        *(int *)((char *)self + NUMBERS[i].offset) = is_valid ? (int)value : 0;
    }
    read_folder(root, "open_folder", self->open_folder);
    read_folder(root, "save_folder", self->save_folder);
    const cJSON *views = cJSON_GetObjectItem(root, "recent");
    const cJSON *view = NULL;
    cJSON_ArrayForEach(view, views) {
        read_view(self, view);
    }
    cJSON_Delete(root);
}

void preferences_free(preferences *self) {
    while (self->recent_count > 0) {
        path_list_free(&self->recent[--self->recent_count]);
    }
}

static bool has_secret(const path_list *words) {
    for (int i = 0; i < words->count; i++) {
        char plain[URL_LIMIT];
        url_redact(words->paths[i], plain, sizeof plain);
        if (strstr(plain, URL_MASK)) {
            return true;
        }
    }
    return false;
}

static bool replaces(const path_list *newer, const path_list *older) {
    const char *edits = words_value(older, "--edits");
    return is_same_terrain(newer, older) &&
           (!edits || is_same_text(edits, words_value(newer, "--edits")));
}

static void add_view(preferences *self, const char *path, path_list *view) {
    preferences stored;
    preferences_read(&stored, path);
    preferences_free(self);
    if (view->count == 0 || has_secret(view)) {
        path_list_free(view);
    } else {
        self->recent[self->recent_count++] = *view;
    }
    for (int i = 0; i < stored.recent_count && self->recent_count < RECENT_LIMIT; i++) {
        if (view->count == 0 || !replaces(view, &stored.recent[i])) {
            self->recent[self->recent_count++] = stored.recent[i];
            stored.recent[i] = (path_list){0};
        }
    }
    *view = (path_list){0};
    preferences_free(&stored);
}

bool preferences_write(preferences *self, const char *path, path_list *view, scarp_error *error) {
    add_view(self, path, view);
    cJSON *root = cJSON_CreateObject();
    for (size_t i = 0; i < SDL_arraysize(NUMBERS); i++) {
        cJSON_AddNumberToObject(root, NUMBERS[i].name, *(int *)((char *)self + NUMBERS[i].offset));
    }
    cJSON_AddStringToObject(root, "open_folder", self->open_folder);
    cJSON_AddStringToObject(root, "save_folder", self->save_folder);
    cJSON *views = cJSON_AddArrayToObject(root, "recent");
    for (int i = 0; views && i < self->recent_count; i++) {
        const path_list *words = &self->recent[i];
        cJSON_AddItemToArray(
            views, cJSON_CreateStringArray((const char *const *)words->paths, words->count));
    }
    char *text = cJSON_Print(root);
    cJSON_Delete(root);
    output out = {0};
    bool is_open = text ? output_open(&out, path, error)
                        : failed(error, SCARP_NO_MEMORY, "%s: out of memory", path);
    if (text && is_open) {
        fputs(text, out.file);
    }
    cJSON_free(text);
    return output_end(&out, is_open, error);
}
