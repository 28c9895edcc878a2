// The inputs bear the names of glTF's attributes.
@group(0) @binding(0) var<uniform> transform: mat4x4f;

struct Varyings { @builtin(position) clip: vec4f, @location(0) color: vec3f }

@vertex
fn place(@location(0) POSITION: vec3f, @location(1) NORMAL: vec3f, @location(2) COLOR_0: vec4f) -> Varyings {
  let light = 0.3 + 0.7 * max(dot(NORMAL, normalize(vec3f(0.5, 0.8, 0.6))), 0.0);
  return Varyings(transform * vec4f(POSITION, 1.0), light * COLOR_0.rgb);
}

@fragment
fn shade(@location(0) color: vec3f) -> @location(0) vec4f { return vec4f(color, 1.0); }
