#version 300 es
layout(std140) uniform Place { mat4 transform; };
in vec3 POSITION;
in vec3 NORMAL;
in vec4 COLOR_0;
out vec3 shade;

void main() {
  shade = (0.3 + 0.7 * max(dot(NORMAL, normalize(vec3(0.5, 0.8, 0.6))), 0.0)) * COLOR_0.rgb;
  gl_Position = transform * vec4(POSITION, 1.0);
  gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;  // the matrix is made for depth 0..1
}
