// Picks points on the environment and on emissive triangles, and tells how likely a given one was. distribution.h
// describes the tables.

layout(binding = 3) uniform samplerBuffer environment_table;  // From environment.c.
layout(binding = 8) uniform samplerBuffer emitter_table;      // From emitters.c.

// Veach's power heuristic: the share of a light that one way of sampling answers for.
float mis_weight(float density, float other_density) {
    float ratio = other_density / density;
    return 1.0 / (1.0 + ratio * ratio);
}

float chance_of(samplerBuffer table, uint first, uint item) {
    return texelFetch(table, int(first + item + 1u)).r - texelFetch(table, int(first + item)).r;
}

// Multiplies `chance` by the item's, which is zero if the distribution is empty. `random` can be used again.
uint pick(samplerBuffer table, uint first, uint count, inout float random, inout float chance) {
    uint item = 0u;
    float start = 0.0, end = texelFetch(table, int(first + count)).r;
    for (uint beyond = count; beyond - item > 1u;) {
        uint middle = (item + beyond) / 2u;
        float value = texelFetch(table, int(first + middle)).r;
        if (value <= random) {
            item = middle;
            start = value;
        } else {
            beyond = middle;
            end = value;
        }
    }
    chance *= end - start;
    random = reuse(random, start, max(end - start, 1e-30));
    return item;
}

uint cells_on_a_side() {
    return uint(textureSize(reflection_map, 0).x) / 2u;
}

uint table_of_row(uint row) {
    return 6u * cells_on_a_side() + 1u + row * (cells_on_a_side() + 1u);
}

// From a cell's chance to a density over solid angle. An even environment is left to the paths.
float density_in_cell(float chance, vec2 place) {
    float side = float(cells_on_a_side()), squared = 1.0 + dot(place, place);
    return frame.map_gain > 0.0 ? chance * 0.25 * side * side * squared * sqrt(squared) : 0.0;
}

vec3 sample_environment(vec2 random, out float density) {
    uint side = cells_on_a_side();
    float chance = 1.0;
    uint row = pick(environment_table, 0u, 6u * side, random.y, chance);
    uint column = pick(environment_table, table_of_row(row), side, random.x, chance);
    vec2 place = (vec2(column, row % side) + random) / float(side) * 2.0 - 1.0;
    density = density_in_cell(chance, place);
    return cube_direction(row / side, place) * mat3(frame.to_environment);
}

float environment_density(vec3 direction) {
    uint side = cells_on_a_side(), face;
    vec2 place = cube_place(mat3(frame.to_environment) * direction, face);
    uvec2 cell = min(uvec2(max(place * 0.5 + 0.5, 0.0) * float(side)), side - 1u);
    uint row = face * side + cell.y;
    float chance = chance_of(environment_table, 0u, row) * chance_of(environment_table, table_of_row(row), cell.x);
    return density_in_cell(chance, place);
}

// That sample_emitter picks this triangle.
float emitter_chance(uint instance_index, uint triangle) {
    uint table = instances[instance_index].emitter_table;
    if (table == NONE) return 0.0;
    return chance_of(emitter_table, 0u, instance_index) *
           chance_of(emitter_table, table, triangle - instances[instance_index].first_triangle);
}

// A point on an emissive triangle, of which there is at least one. `area_vector` is its normal times its area.
vec3 sample_emitter(vec2 random, out uint instance_index, out uint triangle, out vec3 area_vector, out float chance) {
    chance = 1.0;
    instance_index = pick(emitter_table, 0u, uint(instances.length()), random.y, chance);
    instance placed = instances[instance_index];
    triangle = pick(emitter_table, placed.emitter_table, placed.triangle_count, random.x, chance);
    triangle += placed.first_triangle;
    mat3 p = mat3(placed.world) * corner_positions(corners_of(triangle));
    area_vector = 0.5 * cross(p[1] - p[0], p[2] - p[0]);
    float depth = sqrt(random.x);
    return p * vec3(1.0 - depth, depth * random.y, depth * (1.0 - random.y)) + placed.world[3].xyz;
}
