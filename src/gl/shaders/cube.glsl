// Between directions and places on the faces of a cube map, which run from -1 to 1.

vec3 cube_direction(uint face, vec2 p) {
    float side = face % 2u == 0u ? 1.0 : -1.0;
    if (face < 2u) return normalize(vec3(side, -p.y, -side * p.x));
    return normalize(face < 4u ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side));
}

vec2 cube_place(vec3 direction, out uint face) {
    float largest = max_component(abs(direction));
    uint axis = abs(direction.x) == largest ? 0u : abs(direction.y) == largest ? 1u : 2u;
    vec3 d = direction / largest;
    face = 2u * axis + uint((axis == 0u ? d.x : axis == 1u ? d.y : d.z) < 0.0);
    return axis == 0u ? vec2(-d.x * d.z, -d.y) : axis == 1u ? vec2(d.x, d.y * d.z) : vec2(d.z * d.x, -d.y);
}
