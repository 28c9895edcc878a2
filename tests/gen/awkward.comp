#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8, local_size_y = 4) in;

// Under the scalar rules its size, 12, is no multiple of its alignment.
struct Odd { double wide; float narrow; };
struct Both { float weights[2]; mat2 turn; };

layout(scalar, binding = 0) buffer Tight { Odd one; float after; Odd three[3]; float last; u8vec3 bytes; Odd rest[]; } tight;
layout(std140, binding = 1) uniform Loose { Both both; float16_t halves[2]; bvec2 flags[2]; mat2x3 grid[2][2]; } loose;
layout(std430, binding = 2) buffer Dense { Both both; layout(row_major) mat4x3 rows[2]; f16mat3 small; } dense;

void main() {}
