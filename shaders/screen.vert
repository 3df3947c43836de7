#version 300 es
// One triangle that covers the screen, at the far plane.

out vec2 v_screen;  // From -1 to 1.

void main() {
  v_screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  gl_Position = vec4(v_screen, 1.0, 1.0);
}
