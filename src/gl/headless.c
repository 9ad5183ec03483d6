// Makes an OpenGL context with no display, on a GPU if there is one and otherwise in software. EGL is loaded with
// dlopen, so that a program that never draws does not need it.
#include <dlfcn.h>
#include <string.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "gl/context.h"

#define ADVICE "Install the GPU's driver, or Mesa to draw without one (on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)"
#define EGL(library, name) ((__typeof__(name) *)find_function(library, #name))

enum {
    MAX_DEVICES = 32
};

// NULL where EGL has no such function. It finds OpenGL's too.
static ingot_gl_function find_function(void *library, const char *name) {
    PFNEGLGETPROCADDRESSPROC get_address;
    void *symbol = dlsym(library, "eglGetProcAddress");
    memcpy(&get_address, &symbol, sizeof symbol);
    return get_address ? get_address(name) : NULL;
}

static bool open_context(headless_context *headless, EGLenum platform, void *device) {
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    void *library = headless->library;
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)find_function(library, "eglGetPlatformDisplayEXT");
    EGLDisplay display = get_display ? get_display(platform, device, NULL) : EGL_NO_DISPLAY;
    if (display == EGL_NO_DISPLAY || !EGL(library, eglInitialize)(display, NULL, NULL)) return false;
    if (!EGL(library, eglBindAPI)(EGL_OPENGL_API)) return false;
    EGLContext context = EGL(library, eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context == EGL_NO_CONTEXT) return false;
    if (!EGL(library, eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        EGL(library, eglDestroyContext)(display, context);
        return false;
    }
    headless->display = display;
    headless->context = context;
    return true;
}

static bool open_device(headless_context *headless, bool software) {
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)find_function(headless->library, "eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)find_function(headless->library, "eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !describe || !query(MAX_DEVICES, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (is_software == software && open_context(headless, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    }
    return false;
}

// The display stays initialised and the library loaded: other contexts of the process may be using both.
void ingot__gl_close_headless(const headless_context *headless) {
    if (EGL(headless->library, eglGetCurrentContext)() == headless->context) {
        EGL(headless->library, eglMakeCurrent)(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    EGL(headless->library, eglDestroyContext)(headless->display, headless->context);
}

ingot_gl *ingot_gl_create_headless(const ingot_allocator *allocator, ingot_error *error) {
    if (error) *error = (ingot_error){0};
    headless_context headless = {.library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL)};
    if (!headless.library) {
        ingot__gl_fail(error, INGOT_ERROR_UNSUPPORTED, "EGL could not be loaded (%s). " ADVICE, dlerror());
        return NULL;
    }
    if (!open_device(&headless, false) && !open_device(&headless, true) &&
        !open_context(&headless, EGL_PLATFORM_SURFACELESS_MESA, NULL)) {
        ingot__gl_fail(error, INGOT_ERROR_UNSUPPORTED, "no EGL device offers OpenGL 4.5. " ADVICE);
        return NULL;
    }
    ingot_gl *gl = ingot_gl_create(&(ingot_gl_loader){find_function, headless.library}, allocator, error);
    if (gl)
        gl->headless = headless;
    else
        ingot__gl_close_headless(&headless);
    return gl;
}
