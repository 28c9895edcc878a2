#version 300 es
in vec3 positions;
in vec3 normals;
in vec2 colors;
in vec3 instanceOffsets;
in float instanceOpacity;
out vec3 shade;

void main() {
  float light = max(dot(normalize(normals), vec3(0.0, 0.6, 0.8)), 0.2);
  shade = vec3(colors, light) * instanceOpacity;
  gl_Position = vec4(positions + instanceOffsets, 1.0);
}
