import { element } from "../common/dom.js";

const SAMPLES = 4;

/**
 * The same context on every call.
 * @param {HTMLCanvasElement} canvas
 */
export function contextOf(canvas) {
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) throw new Error("This browser has no WebGL 2. Turn on graphics acceleration, or try another browser.");
  return gl;
}

/**
 * Links two of the page's shaders. Returns a function that makes the program current and sets uniforms by name.
 * @param {WebGL2RenderingContext} gl
 * @param {string} vertexShader
 * @param {string} fragmentShader
 */
export function linkProgram(gl, vertexShader, fragmentShader) {
  const program = gl.createProgram();
  for (const name of [vertexShader, fragmentShader]) {
    const shader = /** @type {WebGLShader} */ (
      gl.createShader(name === vertexShader ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)
    );
    gl.shaderSource(shader, (element(name).textContent ?? "").trim());
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`The graphics driver refused ${fragmentShader}: ${gl.getProgramInfoLog(program)}`);

  /** @type {Record<string, (value: any) => void>} */
  const setters = {};
  for (let unit = 0; unit < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); ++unit) {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, unit));
    setters[name] = uniformSetter(gl, gl.getUniformLocation(program, name), type, unit);
  }
  return (/** @type {Record<string, unknown>} */ uniforms) => {
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) setters[name](value);
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLUniformLocation | null} place
 * @param {number} type
 * @param {number} unit The texture unit to use if it is a sampler.
 * @returns {(value: any) => void}
 */
function uniformSetter(gl, place, type, unit) {
  switch (type) {
    case gl.FLOAT:
      return (value) => gl.uniform1f(place, value);
    case gl.FLOAT_VEC2:
      return (value) => gl.uniform2fv(place, value);
    case gl.FLOAT_VEC3:
      return (value) => gl.uniform3fv(place, value);
    case gl.FLOAT_MAT3:
      return (columns) => gl.uniformMatrix3fv(place, false, columns.flat());
    case gl.SAMPLER_2D:
      return (texture) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.uniform1i(place, unit);
      };
    default:
      return (value) => gl.uniform1i(place, Number(value));
  }
}

/**
 * A new texture, filtered linearly, which is left bound for its texels to be given.
 * @param {WebGL2RenderingContext} gl
 * @param {number[]} wrap
 */
export function bindNewTexture(gl, wrap = [gl.CLAMP_TO_EDGE, gl.CLAMP_TO_EDGE]) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap[0]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap[1]);
  return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} image
 * @param {number[]} wrap
 */
export function imageTexture(gl, image, wrap) {
  const texture = bindNewTexture(gl, wrap);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy) {
    const most = gl.getParameter(anisotropy.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
    gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, most);
  }
  return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number[][]} colours sRGB bytes.
 */
export function rowTexture(gl, colours) {
  const texture = bindNewTexture(gl);
  const texels = new Uint8Array(colours.flatMap((colour) => [...colour, 255]));
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, colours.length, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  return texture;
}

/**
 * A new buffer, which is left bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {Float32Array | Uint32Array} values
 */
export function bindNewBuffer(gl, target, values) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, values, gl.STATIC_DRAW);
  return buffer;
}

/** A multisampled picture in linear light, so that a pixel is the mean radiance over its square. */
export class LinearTarget {
  width = 0;
  height = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    if (!gl.getExtension("EXT_color_buffer_float") && !gl.getExtension("EXT_color_buffer_half_float"))
      throw new Error("This device's WebGL 2 cannot draw in floating point. Try another browser or device.");
    this.gl = gl;
    this.sampled = gl.createFramebuffer();
    this.resolved = gl.createFramebuffer();
    this.colour = gl.createRenderbuffer();
    this.depth = gl.createRenderbuffer();
    this.texture = bindNewTexture(gl);
  }

  /** Directs drawing here, at the size of the canvas. */
  bind() {
    const { gl } = this;
    if (this.width !== gl.drawingBufferWidth || this.height !== gl.drawingBufferHeight) this.allocate();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.sampled);
    gl.viewport(0, 0, this.width, this.height);
  }

  /** Averages the samples into `texture`, and directs drawing to the canvas. */
  resolve() {
    const { gl, width, height } = this;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.resolved);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  allocate() {
    const { gl } = this;
    [this.width, this.height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const samples = Math.min(SAMPLES, gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA16F, gl.SAMPLES)[0] ?? 0);
    /** @type {(buffer: WebGLRenderbuffer, format: number, attachment: number) => void} */
    const attach = (buffer, format, attachment) => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, this.width, this.height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.sampled);
    attach(this.colour, gl.RGBA16F, gl.COLOR_ATTACHMENT0);
    attach(this.depth, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.resolved);
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, this.width, this.height, 0, gl.RGBA, gl.HALF_FLOAT, null);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.texture, 0);
  }
}
