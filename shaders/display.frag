#version 300 es
// Exposed radiance to sRGB, by the curve of `tone_curve` in src/render/tone.h.
precision highp float;

uniform highp sampler2D picture;
uniform bool toned;  // False colour is shown as it is.
uniform float knee;
uniform float bleach;

out vec4 colour;

vec3 tone_curve(vec3 exposed) {
  float peak = max(exposed.r, max(exposed.g, exposed.b));
  if (peak <= knee) return exposed;
  float shown = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  float colourful = 1.0 / (bleach * (peak - shown) + 1.0);
  return mix(vec3(shown), exposed * (shown / peak), colourful);
}

vec3 to_srgb(vec3 linear) {
  return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

void main() {
  vec3 exposed = max(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 0.0);
  colour = vec4(to_srgb(toned ? tone_curve(exposed) : exposed), 1.0);
}
