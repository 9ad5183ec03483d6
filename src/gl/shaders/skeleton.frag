// Colours the skeleton overlay magenta.
layout(location = 0) out vec4 fragment;

void main() {
    fragment = vec4(1.0, 0.0, 1.0, 1.0);
}
