// A window with an OpenGL context. GLFW is loaded when the first one opens.
#ifndef INGOT_CLI_GL_WINDOW_H
#define INGOT_CLI_GL_WINDOW_H

#include "ingot/gl.h"

typedef struct window window;

enum {
    KEY_LEFT = '<',
    KEY_RIGHT = '>',
    KEY_ESCAPE = 27
};

// What the user did since the last look.
typedef struct window_input {
    uint32_t width, height;  // In pixels; zero while it is minimised.
    ingot_vec2 orbit, pan;   // Drags, rightwards and upwards, in heights of the window.
    float scroll;            // Notches away from the user.
    char keys[32];           // Terminated: lower-case characters, and those above.
    bool is_damaged, is_closed;
} window_input;

// On failure prints what to install and returns NULL.
window *open_window(uint32_t width, uint32_t height, const char *title);
void close_window(window *shown);
ingot_gl_loader window_loader(window *shown);
// Returns when something happens, or after `seconds`.
window_input wait_for_input(window *shown, double seconds);
void set_window_title(window *shown, const char *title);
void swap_window(window *shown);

#endif
