// Opens GLFW with dlopen, so that the program starts without it, and passes the window's input on to the viewer.
#include "gl/window.h"

#include <dlfcn.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "cli.h"

// clang-format off
#define GLFW_FUNCTIONS(X) \
    X(CreateWindow) X(GetError) X(GetFramebufferSize) X(GetMouseButton) X(GetProcAddress) X(GetWindowSize) X(Init) \
    X(MakeContextCurrent) X(PollEvents) X(SetCharCallback) X(SetCursorPosCallback) X(SetKeyCallback) \
    X(SetScrollCallback) X(SetWindowRefreshCallback) X(SetWindowTitle) X(SwapBuffers) X(SwapInterval) X(Terminate) \
    X(WaitEventsTimeout) X(WindowHint) X(WindowShouldClose)
// clang-format on

struct window {
#define DECLARE(name) __typeof__(glfw##name) *name;
    GLFW_FUNCTIONS(DECLARE)
    GLFWwindow *handle;
    window_input input;
    double cursor_x, cursor_y;
};

// The program has one, and GLFW's callbacks need it before they can call GLFW.
static window only;

static bool load_function(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol;
}

static bool load_glfw(void) {
    void *library = dlopen("libglfw.so.3", RTLD_NOW | RTLD_LOCAL);
#define LOAD(name) &&load_function(library, "glfw" #name, &only.name)
    return library GLFW_FUNCTIONS(LOAD);
}

static void add_key(char key) {
    size_t count = strlen(only.input.keys);
    if (count + 1 < sizeof only.input.keys) only.input.keys[count] = key;
}

// By character, so that the keyboard's layout does not matter.
static void on_character(GLFWwindow *handle, unsigned character) {
    (void)handle;
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    if (character == ' ' || (character >= 'a' && character <= 'z')) add_key((char)character);
}

static void on_key(GLFWwindow *handle, int key, int code, int action, int modifiers) {
    (void)handle, (void)code, (void)modifiers;
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_LEFT) add_key(KEY_LEFT);
    if (key == GLFW_KEY_RIGHT) add_key(KEY_RIGHT);
    if (key == GLFW_KEY_ESCAPE) add_key(KEY_ESCAPE);
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    int height;
    only.GetWindowSize(handle, NULL, &height);
    bool orbits = only.GetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT);
    bool pans =
        only.GetMouseButton(handle, GLFW_MOUSE_BUTTON_RIGHT) || only.GetMouseButton(handle, GLFW_MOUSE_BUTTON_MIDDLE);
    if ((orbits || pans) && height > 0) {
        ingot_vec2 *drag = orbits ? &only.input.orbit : &only.input.pan;
        drag->x += (float)((x - only.cursor_x) / height);
        drag->y -= (float)((y - only.cursor_y) / height);
        only.input.is_damaged = true;
    }
    only.cursor_x = x;
    only.cursor_y = y;
}

static void on_scroll(GLFWwindow *handle, double x, double y) {
    (void)handle, (void)x;
    only.input.scroll += (float)y;
    only.input.is_damaged = true;
}

static void on_refresh(GLFWwindow *handle) {
    (void)handle;
    only.input.is_damaged = true;
}

static window *fail_to_open(const char *what, const char *advice) {
    const char *cause = NULL;
    only.GetError(&cause);
    cli_fail("%s (%s). %s", what, cause ? cause : "GLFW gives no cause", advice);
    only.Terminate();
    return NULL;
}

window *open_window(uint32_t width, uint32_t height, const char *title) {
    if (!load_glfw()) {
        cli_fail("GLFW 3.3 could not be loaded (%s). Install it (on Debian: libglfw3)", dlerror());
        return NULL;
    }
    if (!only.Init()) return fail_to_open("there is no display", "'ingot render' draws without one");
    only.WindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    only.WindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    only.WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    if (!(only.handle = only.CreateWindow((int)width, (int)height, title, NULL, NULL))) {
        return fail_to_open("no window with OpenGL 4.5 could be opened",
                            "Update the GPU's driver, or install Mesa (on Debian: libgl1 libglx-mesa0 libgl1-mesa-dri) "
                            "and set LIBGL_ALWAYS_SOFTWARE=1");
    }
    only.MakeContextCurrent(only.handle);
    only.SwapInterval(1);
    only.SetCharCallback(only.handle, on_character);
    only.SetKeyCallback(only.handle, on_key);
    only.SetCursorPosCallback(only.handle, on_cursor);
    only.SetScrollCallback(only.handle, on_scroll);
    only.SetWindowRefreshCallback(only.handle, on_refresh);
    return &only;
}

void close_window(window *shown) {
    shown->Terminate();
}

static ingot_gl_function find_function(void *shown, const char *name) {
    return ((window *)shown)->GetProcAddress(name);
}

ingot_gl_loader window_loader(window *shown) {
    return (ingot_gl_loader){find_function, shown};
}

window_input wait_for_input(window *shown, double seconds) {
    if (seconds > 0)
        shown->WaitEventsTimeout(seconds);
    else
        shown->PollEvents();
    window_input input = shown->input;
    shown->input = (window_input){0};
    int width, height;
    shown->GetFramebufferSize(shown->handle, &width, &height);
    input.width = (uint32_t)width;
    input.height = (uint32_t)height;
    input.is_closed = shown->WindowShouldClose(shown->handle);
    return input;
}

void set_window_title(window *shown, const char *title) {
    shown->SetWindowTitle(shown->handle, title);
}

void swap_window(window *shown) {
    shown->SwapBuffers(shown->handle);
}
