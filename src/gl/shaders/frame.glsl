// What is the same for all of a picture. frame.c fills it in.

const float PI = 3.14159265359;
const vec3 KEY_DIRECTION = vec3(-0.5, 0.6, 0.8);  // Towards the studio's brightest light, in glTF's axes.

layout(std140, binding = 0) uniform frame_block {
    mat4 view;
    mat4 projection;
    mat4 camera;          // The inverse of `view`.
    mat4 to_environment;  // From world space to glTF's axes.
    float map_gain;       // The environment is its maps times this, plus white_gain.
    float white_gain;
    float exposure;
    uint light_count;
} frame;

bool is_orthographic() {
    return frame.projection[2][3] == 0.0;
}

float max_component(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Safe for zero, tiny and huge vectors.
vec3 unit(vec3 v) {
    float largest = max_component(abs(v));
    return largest > 0.0 ? normalize(v / largest) : vec3(0.0, 0.0, 1.0);
}
