// Particles that orbit the centre. One entry point moves them, and the others draw them from the same buffer.
struct Particle { position: vec2f, velocity: vec2f, color: vec3f }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> seconds: f32;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&particles) { return; }
  let p = &particles[id.x];
  (*p).velocity -= seconds * 0.1 * normalize((*p).position) / length((*p).position);
  (*p).position += seconds * (*p).velocity;
}

struct Varyings { @builtin(position) clip: vec4f, @location(0) color: vec3f }

@vertex
fn place(@location(0) position: vec2f, @location(1) color: vec3f) -> Varyings {
  return Varyings(vec4f(position, 0.0, 1.0), color);
}

@fragment
fn shade(@location(0) color: vec3f) -> @location(0) vec4f { return vec4f(color, 1.0); }
