struct Particle { position: vec3f, mass: f32, velocity: vec3f, color: vec4f, basis: mat3x3f }
@group(0) @binding(0) var<storage> particles: array<Particle>;

struct Reordered { basis: mat3x3f, color: vec4f, velocity: vec3f, mass: f32, position: vec3f }
@group(0) @binding(1) var<storage> reordered: array<Reordered>;
