#version 300 es
layout(std140) uniform Turn { mat4 rotation; };
in vec2 position;
in vec3 color;
out vec3 shade;

void main() {
  shade = color;
  gl_Position = rotation * vec4(position, 0.0, 1.0);
}
