// Dear ImGui's widgets, for C. Each call both draws a widget and says whether it was just used.
// Places and sizes are in units of layout. ImGui has one global context, and so does this.
#pragma once

#include <SDL_events.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct widget_box {
    float x, y, width, height;
} widget_box;

/// Needs a current GL context.
void widgets_create(void);
void widgets_destroy(void);

/// Takes the mouse's events, and keys while a text is being typed.
void widgets_take_event(const SDL_Event *event, float pixels_per_point);

/// Widgets go between these two. They may run several times for each `widgets_draw`.
void widgets_begin(int width_px, int height_px, float pixels_per_unit, bool has_mouse);
void widgets_end(void);
void widgets_draw(void);

bool widgets_have_mouse(void);
bool widgets_have_keys(void);

/// The pixels of the visible widget that has this label, for a test that clicks on it. It is known
/// from the pass after the first call, and is zeros until then. The label must stay valid.
widget_box widgets_locate(const char *label);

typedef struct widget_window {
    float x, y;             ///< From the top left of the screen.
    float pivot_x, pivot_y; ///< The share of the window that lies left of and above that point.
    float width;            ///< 0 to fit the content.
    float most_height;      ///< Past which it scrolls. 0 for the screen's.
    bool is_passive;        ///< The mouse goes through it.
    bool is_in_front;
} widget_window;

void widgets_begin_window(const char *name, widget_window desc);
/// Returns the window's pixels.
widget_box widgets_end_window(void);

/// A part of a window that scrolls by itself.
void widgets_begin_list(const char *name, float height);
void widgets_end_list(void);

typedef enum text_tone { TONE_PLAIN, TONE_FAINT, TONE_ACCENT } text_tone;

/// Wraps at the window's edge.
void widgets_text(text_tone tone, const char *text);
void widgets_rule(void);
void widgets_progress(double share);

/// A label with a text beside it, `indent` from the left.
void widgets_pair(const char *label, const char *text, float indent);

/// Shows while the mouse rests on the last widget.
void widgets_tip(const char *text);

/// The next `count` buttons share one line.
void widgets_share_line(int count);

/// `key` names the key that does the same, or is NULL.
bool widgets_button(const char *label, const char *key, bool is_lit);
bool widgets_list_item(const char *label, const char *remark);
bool widgets_checkbox(const char *label, const char *key, bool *value);

/// `words` are separated by bars. A `*choice` of -1 is shown as the default.
bool widgets_choice(const char *label, const char *key, const char *words, int *choice);

typedef struct widget_range {
    double min, max;
    const char *format; ///< As for printf, with one double or none.
    bool is_logarithmic;
} widget_range;

bool widgets_slider(const char *label, const char *key, widget_range range, double *value);

/// Gives the keyboard to the next entry. Ask again until that is active: it takes a few passes.
void widgets_focus_next(void);
bool widgets_last_is_active(void);

/// Returns true on Enter. A label that starts with ## is not shown. `hint` shows while it is empty.
bool widgets_entry(const char *label, const char *key, const char *hint, char *text, size_t size);

#ifdef __cplusplus
}
#endif
