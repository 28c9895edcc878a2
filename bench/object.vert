#version 300 es
layout(std140) uniform Object { mat4 matrix; vec4 color; } object;
layout(location = 0) in vec2 position;
flat out vec4 color;
void main() {
  gl_Position = object.matrix * vec4(position, 0.0, 1.0);
  color = object.color;
}
