// Turns an equirectangular panorama into a cube map. Nine samples a texel keep the energy of a small sun. Texels are
// premultiplied by their solid angle, which is in alpha, so that their mips keep it too.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform imageCube cube;
layout(binding = 3) uniform sampler2D panorama;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 place = (vec2(texel.xy) + (vec2(i % 3, i / 3) + 0.5) / 3.0) / vec2(imageSize(cube));
        vec3 d = cube_direction(uint(texel.z), 2.0 * place - 1.0);
        vec2 uv = vec2(0.5 + atan(d.z, d.x) / (2.0 * PI), atan(length(d.xz), d.y) / PI);
        sum += textureLod(panorama, uv, 0.0).rgb;
    }
    vec2 centre = (vec2(texel.xy) + 0.5) / vec2(imageSize(cube)) * 2.0 - 1.0;
    imageStore(cube, texel, vec4(sum / 9.0, 1.0) * pow(1.0 + dot(centre, centre), -1.5));
}
