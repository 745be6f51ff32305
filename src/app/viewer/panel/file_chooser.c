#include "app/viewer/panel/file_chooser.h"

#include "app/viewer/overlay/widgets.h"
#include "system/text_buffer.h"

#include <SDL.h>
#include <stdlib.h>

static void join(const char *folder, const char *name, char path[PATH_LIMIT]) {
    size_t length = strlen(folder);
    text_copy(path, folder, PATH_LIMIT);
    text_append(path, length && strchr(PATH_SEPARATORS, folder[length - 1]) ? "" : "/", PATH_LIMIT);
    text_append(path, name, PATH_LIMIT);
}

static bool add_name(void *user, const char *name) {
    panel_state *panel = user;
    char path[PATH_LIMIT];
    join(panel->typed_path, name, path);
    return path_list_add(path_is_folder(path) ? &panel->folders : &panel->files, name);
}

static int compare_names(const void *a, const void *b) {
    return SDL_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_names(path_list *names) {
    if (names->count > 0) {
        qsort(names->paths, (size_t)names->count, sizeof *names->paths, compare_names);
    }
}

static void enter(panel_state *panel, char folder[PATH_LIMIT], const char *path) {
    char absolute[PATH_LIMIT];
    if (path_resolve(path, absolute)) {
        join(absolute, "", folder);
    }
    text_copy(panel->typed_path, folder, PATH_LIMIT);
    path_list_free(&panel->folders);
    path_list_free(&panel->files);
    folder_visit(folder, add_name, panel);
    sort_names(&panel->folders);
    sort_names(&panel->files);
    panel->is_listed = true;
}

bool file_chooser_show(panel_state *panel, char folder[PATH_LIMIT], bool has_files,
                       float list_height, char chosen[PATH_LIMIT]) {
    if (!panel->is_listed) {
        enter(panel, folder, folder[0] ? folder : ".");
    }
    chosen[0] = '\0';
    if (widgets_entry("##path", NULL, "A path or an address", panel->typed_path, PATH_LIMIT)) {
        text_copy(chosen, panel->typed_path, PATH_LIMIT);
    }
    const char *home = SDL_getenv("HOME") ? SDL_getenv("HOME") : SDL_getenv("USERPROFILE");
    widgets_share_line(3);
    if (widgets_button("Up", NULL, false)) {
        join(folder, "..", chosen);
    }
    if (widgets_button("Home folder", NULL, false) && home) {
        text_copy(chosen, home, PATH_LIMIT);
    }
    if (widgets_button(has_files ? "Open all as tiles" : "Use this folder", NULL, false)) {
        text_copy(chosen, folder, PATH_LIMIT);
        return true;
    }
    widgets_begin_list(folder, list_height);
    for (int i = 0; i < panel->folders.count + (has_files ? panel->files.count : 0); i++) {
        bool is_folder = i < panel->folders.count;
        const char *name =
            is_folder ? panel->folders.paths[i] : panel->files.paths[i - panel->folders.count];
        if (widgets_list_item(name, is_folder ? "folder" : "")) {
            join(folder, name, chosen);
        }
    }
    widgets_end_list();
    if (chosen[0] && path_is_folder(chosen)) {
        enter(panel, folder, chosen);
        return false;
    }
    return has_files && chosen[0];
}
