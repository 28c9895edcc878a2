struct Paint { opacity: f32, color: vec3f }
@group(0) @binding(0) var<uniform> paint: Paint;

@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment fn fs() -> @location(0) vec4f { return vec4f(paint.color, paint.opacity); }
