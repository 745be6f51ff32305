#include "app/viewer/overlay/widgets.h"

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <cstdio>
#include <cstring>
#include <imgui.h>
#include <initializer_list>

// Embedded by CMakeLists.txt.
extern "C" const unsigned char overlay_font[];
extern "C" const unsigned long overlay_font_size;

namespace {

const float FONT_HEIGHT = 15;
const float LABEL_WIDTH = 100;
const float KEY_WIDTH = 36;
const float MARGIN = 12;
const ImVec4 INK(0.96F, 0.95F, 0.92F, 1);
const ImVec4 FAINT_INK(0.66F, 0.70F, 0.74F, 1);
const ImVec4 ACCENT(1, 0.71F, 0.33F, 1);

struct widget_state {
    float unit_px;
    Uint64 began_ticks;
    ImVec2 mouse_px;
    int buttons_left; ///< On a shared line.
    float button_px;
    char *pasted;
    const char *sought;
    widget_box found;
} state;

const struct {
    ImGuiKey key;
    SDL_Keycode code;
} EDITING_KEYS[] = {
    {ImGuiKey_LeftArrow, SDLK_LEFT},
    {ImGuiKey_RightArrow, SDLK_RIGHT},
    {ImGuiKey_Home, SDLK_HOME},
    {ImGuiKey_End, SDLK_END},
    {ImGuiKey_Delete, SDLK_DELETE},
    {ImGuiKey_Backspace, SDLK_BACKSPACE},
    {ImGuiKey_Enter, SDLK_RETURN},
    {ImGuiKey_Escape, SDLK_ESCAPE},
    {ImGuiKey_Tab, SDLK_TAB},
    {ImGuiKey_A, SDLK_a},
    {ImGuiKey_C, SDLK_c},
    {ImGuiKey_V, SDLK_v},
    {ImGuiKey_X, SDLK_x},
    {ImGuiKey_Z, SDLK_z},
};

// ImGui's own SDL backend polls the mouse, which misplaces a click when frames are slow. So events
// are fed here: as state before version 1.87, and through its queue since.
#if IMGUI_VERSION_NUM < 18700
void feed_key(ImGuiIO &io, ImGuiKey key, bool ctrl, bool shift) {
    io.KeyMap[key] = key;
    io.KeysDown[key] = true;
    io.KeyCtrl = ctrl;
    io.KeyShift = shift;
}

void release_keys(ImGuiIO &io) {
    SDL_zeroa(io.KeysDown);
    io.KeyCtrl = io.KeyShift = false;
}

void feed_button(ImGuiIO &io, int button, bool down) {
    io.MouseDown[button] = down;
}

void feed_pointer(ImGuiIO &io, ImVec2 at_px, float wheel) {
    io.MousePos = at_px;
    io.MouseWheel += wheel;
}
#else
void feed_key(ImGuiIO &io, ImGuiKey key, bool ctrl, bool shift) {
    io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(key, true);
    io.AddKeyEvent(key, false);
}

void release_keys(ImGuiIO &io) {
    io.AddKeyEvent(ImGuiMod_Ctrl, false);
    io.AddKeyEvent(ImGuiMod_Shift, false);
}

void feed_button(ImGuiIO &io, int button, bool down) {
    io.AddMouseButtonEvent(button, down);
}

void feed_pointer(ImGuiIO &io, ImVec2 at_px, float wheel) {
    io.AddMousePosEvent(at_px.x, at_px.y);
    io.AddMouseWheelEvent(0, wheel);
}
#endif

void take_key(ImGuiIO &io, SDL_Keysym pressed) {
    SDL_Keycode code = pressed.sym == SDLK_KP_ENTER ? SDL_Keycode{SDLK_RETURN} : pressed.sym;
    for (const auto &each : EDITING_KEYS) {
        if (each.code == code) {
            feed_key(io, each.key, pressed.mod & (KMOD_CTRL | KMOD_GUI), pressed.mod & KMOD_SHIFT);
        }
    }
}

void set_style(float unit_px) {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = ImVec2(10, 9);
    style.FramePadding = ImVec2(5, 4);
    style.ItemSpacing = ImVec2(4, 4);
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.GrabMinSize = 6;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(unit_px);
    ImVec4 *colours = style.Colors;
    colours[ImGuiCol_Text] = INK;
    colours[ImGuiCol_TextDisabled] = FAINT_INK;
    colours[ImGuiCol_WindowBg] = ImVec4(0.06F, 0.08F, 0.11F, 0.92F);
    colours[ImGuiCol_PopupBg] = ImVec4(0.09F, 0.11F, 0.15F, 1);
    colours[ImGuiCol_FrameBg] = ImVec4(1, 1, 1, 0.07F);
    colours[ImGuiCol_Button] = colours[ImGuiCol_Header] = ImVec4(1, 1, 1, 0.12F);
    colours[ImGuiCol_FrameBgHovered] = colours[ImGuiCol_FrameBgActive] = ImVec4(1, 1, 1, 0.15F);
    colours[ImGuiCol_ButtonHovered] = colours[ImGuiCol_HeaderHovered] = ImVec4(1, 1, 1, 0.22F);
    colours[ImGuiCol_SliderGrab] = colours[ImGuiCol_SliderGrabActive] =
        colours[ImGuiCol_ButtonActive] = colours[ImGuiCol_HeaderActive] =
            colours[ImGuiCol_PlotHistogram] = ImVec4(0.62F, 0.41F, 0.14F, 1);
    colours[ImGuiCol_CheckMark] = ACCENT;
    colours[ImGuiCol_ScrollbarBg] = ImVec4();
}

/// Glyphs are rasterised at the size that they are drawn at, so that they are sharp.
void set_font(ImGuiIO &io, float unit_px) {
    // Latin, Greek, Cyrillic, Hebrew and Arabic; Vietnamese; punctuation.
    static const ImWchar RANGES[] = {0x20, 0x24f, 0x370, 0x6ff, 0x1ea0, 0x1eff, 0x2010, 0x2033, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.2F;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    io.Fonts->Clear();
    io.Fonts->AddFontFromMemoryTTF(const_cast<unsigned char *>(overlay_font),
                                   static_cast<int>(overlay_font_size),
                                   SDL_roundf(FONT_HEIGHT * unit_px), &config, RANGES);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

/// Passes on whether the last widget was used.
bool noted(const char *label, bool is_used) {
    if (state.sought && strcmp(label, state.sought) == 0) {
        ImVec2 corner = ImGui::GetItemRectMin();
        ImVec2 size = ImGui::GetItemRectSize();
        ImVec2 middle(corner.x + size.x / 2, corner.y + size.y / 2);
        if (ImGui::IsItemVisible() && ImGui::IsRectVisible(middle, middle)) {
            state.found = {corner.x, corner.y, size.x, size.y};
        }
    }
    return is_used;
}

void draw_faint(float right_px, float top_px, const char *text) {
    ImGui::GetWindowDrawList()->AddText(
        ImVec2(SDL_floorf(right_px - ImGui::CalcTextSize(text).x), top_px),
        ImGui::GetColorU32(FAINT_INK), text);
}

/// Draws a control's label and its key, and leaves the room between them. Pushes an ID.
void begin_row(const char *label, const char *key) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float right_px = corner.x + ImGui::GetContentRegionAvail().x;
    float key_px = 0;
    if (key) {
        draw_faint(right_px, corner.y + ImGui::GetStyle().FramePadding.y, key);
        key_px = SDL_max(KEY_WIDTH * state.unit_px, ImGui::CalcTextSize(key).x + 6 * state.unit_px);
    }
    if (label[0] != '#') {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(label);
        ImGui::SameLine(SDL_max(LABEL_WIDTH * state.unit_px,
                                ImGui::GetItemRectSize().x + (MARGIN + 4) * state.unit_px));
    }
    ImGui::SetNextItemWidth(right_px - key_px - ImGui::GetCursorScreenPos().x);
    ImGui::PushID(label);
}

bool end_row(const char *label, bool is_used) {
    ImGui::PopID();
    return noted(label, is_used);
}

} // namespace

void widgets_create(void) {
    state = {};
    ImGui::CreateContext();
    ImGui_ImplOpenGL3_Init("#version 410 core");
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.SetClipboardTextFn = [](void *, const char *text) { SDL_SetClipboardText(text); };
    io.GetClipboardTextFn = [](void *) -> const char * {
        SDL_free(state.pasted);
        return state.pasted = SDL_GetClipboardText();
    };
}

void widgets_destroy(void) {
    if (ImGui::GetCurrentContext()) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui::DestroyContext();
        SDL_free(state.pasted);
    }
}

void widgets_take_event(const SDL_Event *event, float pixels_per_point) {
    ImGuiIO &io = ImGui::GetIO();
    auto move_to = [&](int x, int y) {
        state.mouse_px = ImVec2(static_cast<float>(x) * pixels_per_point,
                                static_cast<float>(y) * pixels_per_point);
    };
    if (event->type == SDL_MOUSEMOTION) {
        move_to(event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        move_to(event->button.x, event->button.y);
        feed_pointer(io, state.mouse_px, 0);
        feed_button(io, event->button.button != SDL_BUTTON_LEFT, event->type != SDL_MOUSEBUTTONUP);
    } else if (event->type == SDL_MOUSEWHEEL) {
        feed_pointer(io, state.mouse_px, static_cast<float>(event->wheel.y));
    } else if (event->type == SDL_TEXTINPUT && io.WantTextInput) {
        io.AddInputCharactersUTF8(event->text.text);
    } else if (event->type == SDL_KEYDOWN && io.WantTextInput) {
        take_key(io, event->key.keysym);
    }
}

void widgets_begin(int width_px, int height_px, float pixels_per_unit, bool has_mouse) {
    ImGuiIO &io = ImGui::GetIO();
    if (pixels_per_unit != state.unit_px) {
        state.unit_px = pixels_per_unit;
        set_style(pixels_per_unit);
        set_font(io, pixels_per_unit);
    }
    Uint64 now_ticks = SDL_GetTicks64();
    io.DeltaTime = SDL_max(static_cast<float>(now_ticks - state.began_ticks) / 1e3F, 1e-5F);
    state.began_ticks = now_ticks;
    io.DisplaySize = ImVec2(static_cast<float>(width_px), static_cast<float>(height_px));
    feed_pointer(io, has_mouse ? state.mouse_px : ImVec2(-FLT_MAX, -FLT_MAX), 0);
    state.found = {};
    ImGui::NewFrame();
    // Text input stays off otherwise, or holding a letter may bring up an input method's menu.
    if (io.WantTextInput != (SDL_IsTextInputActive() == SDL_TRUE)) {
        (io.WantTextInput ? SDL_StartTextInput : SDL_StopTextInput)();
    }
}

void widgets_end(void) {
    ImGui::Render();
    release_keys(ImGui::GetIO());
}

void widgets_draw(void) {
    ImDrawData *lists = ImGui::GetDrawData();
    if (lists && lists->TotalVtxCount > 0) {
        ImGui_ImplOpenGL3_RenderDrawData(lists);
    }
}

bool widgets_have_mouse(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

bool widgets_have_keys(void) {
    return ImGui::GetIO().WantTextInput;
}

widget_box widgets_locate(const char *label) {
    bool is_known = state.sought == label;
    state.sought = label;
    return is_known ? state.found : widget_box{};
}

void widgets_begin_window(const char *name, widget_window desc) {
    float unit_px = state.unit_px;
    ImVec2 screen_px = ImGui::GetIO().DisplaySize;
    float most_width_px = screen_px.x - 2 * MARGIN * unit_px;
    float width_px = SDL_min(desc.width * unit_px, most_width_px);
    float most_height_px =
        desc.most_height > 0 ? desc.most_height * unit_px : screen_px.y - 2 * MARGIN * unit_px;
    ImGui::SetNextWindowPos(ImVec2(desc.x * unit_px, desc.y * unit_px), ImGuiCond_Always,
                            ImVec2(desc.pivot_x, desc.pivot_y));
    ImGui::SetNextWindowSizeConstraints(
        ImVec2(width_px, 0), ImVec2(desc.width > 0 ? width_px : most_width_px, most_height_px));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing |
                     (desc.is_passive ? ImGuiWindowFlags_NoInputs : 0) |
                     (desc.is_in_front ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
    float room_px = screen_px.x - (desc.pivot_x > 0 ? 0 : desc.x * unit_px);
    ImGui::PushTextWrapPos(desc.width > 0 ? 0 : room_px - 3 * MARGIN * unit_px);
}

widget_box widgets_end_window(void) {
    ImVec2 corner = ImGui::GetWindowPos();
    ImVec2 size = ImGui::GetWindowSize();
    ImGui::PopTextWrapPos();
    ImGui::End();
    return {corner.x, corner.y, size.x, size.y};
}

void widgets_begin_list(const char *name, float height) {
    ImGui::BeginChild(name, ImVec2(0, height * state.unit_px));
}

void widgets_end_list(void) {
    ImGui::EndChild();
}

void widgets_text(text_tone tone, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, tone == TONE_ACCENT  ? ACCENT
                                         : tone == TONE_FAINT ? FAINT_INK
                                                              : INK);
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void widgets_rule(void) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void widgets_progress(double share) {
    ImGui::ProgressBar(static_cast<float>(share));
}

void widgets_pair(const char *label, const char *text, float indent) {
    widgets_text(TONE_FAINT, label);
    ImGui::SameLine(indent * state.unit_px);
    widgets_text(TONE_PLAIN, text);
}

void widgets_tip(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(300 * state.unit_px);
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void widgets_share_line(int count) {
    float gap_px = ImGui::GetStyle().ItemSpacing.x;
    state.buttons_left = count;
    state.button_px =
        (ImGui::GetContentRegionAvail().x + gap_px) / static_cast<float>(count) - gap_px;
}

bool widgets_button(const char *label, const char *key, bool is_lit) {
    const ImGuiStyle &style = ImGui::GetStyle();
    for (ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
        ImGui::PushStyleColor(part, style.Colors[is_lit ? ImGuiCol_ButtonActive : part]);
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(key ? 0 : 0.5F, 0.5F));
    bool is_used =
        noted(label,
              ImGui::Button(label, ImVec2(state.buttons_left > 1 ? state.button_px : -FLT_MIN, 0)));
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    if (key) {
        draw_faint(ImGui::GetItemRectMax().x - style.FramePadding.x,
                   ImGui::GetItemRectMin().y + style.FramePadding.y, key);
    }
    if (state.buttons_left > 0 && --state.buttons_left > 0) {
        ImGui::SameLine();
    }
    return is_used;
}

bool widgets_list_item(const char *label, const char *remark) {
    // Names may repeat, or hold the ## that ImGui would cut a label at.
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
    bool is_used = noted(label, ImGui::Selectable("##item"));
    ImGui::PopID();
    if (ImGui::IsItemVisible()) {
        ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(INK), label);
        draw_faint(ImGui::GetItemRectMax().x - 4 * state.unit_px, corner.y, remark);
    }
    return is_used;
}

bool widgets_checkbox(const char *label, const char *key, bool *value) {
    begin_row(label, key);
    return end_row(label, ImGui::Checkbox("##box", value));
}

bool widgets_choice(const char *label, const char *key, const char *words, int *choice) {
    char word[64] = "default";
    auto take_word = [&word](const char *from) {
        int length = static_cast<int>(strcspn(from, "|"));
        snprintf(word, sizeof word, "%.*s", length, from);
        return from + length + (from[length] == '|');
    };
    const char *rest = words;
    for (int i = 0; i <= *choice; i++) {
        rest = take_word(rest);
    }
    begin_row(label, key);
    bool is_used = false;
    if (ImGui::BeginCombo("##choice", word, ImGuiComboFlags_HeightLargest)) {
        rest = words;
        for (int i = 0; *rest; i++) {
            rest = take_word(rest);
            if (noted(word, ImGui::Selectable(word, i == *choice))) {
                *choice = i;
                is_used = true;
            }
        }
        ImGui::EndCombo();
    }
    return end_row(label, is_used);
}

bool widgets_slider(const char *label, const char *key, widget_range range, double *value) {
    begin_row(label, key);
    return end_row(
        label, ImGui::SliderScalar("##slider", ImGuiDataType_Double, value, &range.min, &range.max,
                                   range.format,
                                   ImGuiSliderFlags_NoInput |
                                       (range.is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0)));
}

void widgets_focus_next(void) {
    ImGui::SetKeyboardFocusHere();
}

bool widgets_last_is_active(void) {
    return ImGui::IsItemActive();
}

bool widgets_entry(const char *label, const char *key, const char *hint, char *text, size_t size) {
    begin_row(label, key);
    return end_row(label, ImGui::InputTextWithHint("##entry", hint, text, size,
                                                   ImGuiInputTextFlags_EnterReturnsTrue));
}
