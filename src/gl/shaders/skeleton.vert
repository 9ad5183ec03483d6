// Projects a joint of the skeleton overlay, which is already in world space.
layout(location = 0) in vec3 in_position;

void main() {
    gl_Position = frame.projection * (frame.view * vec4(in_position, 1.0));
}
