// Draws a GLB that Towerforge wrote: triangles coloured from textures and, on a pack's models, by vertex.

const VERTEX = `#version 300 es
in vec3 POSITION; in vec3 NORMAL; in vec2 TEXCOORD_0; in vec4 COLOR_0;
uniform mat4 model, view; uniform vec2 zoom;
out vec2 place; out vec3 light;
void main() {
  vec4 seen = view * model * vec4(POSITION, 1.0);
  gl_Position = vec4(seen.xy * zoom, -seen.z * 0.5, 1.0 - seen.z * 0.25);
  place = TEXCOORD_0;
  light = pow(COLOR_0.rgb, vec3(1.0 / 2.2));
  light *= 0.58 + 0.48 * max(dot(normalize(mat3(model) * NORMAL), normalize(vec3(-0.4, 0.8, 0.45))), 0.0);
}`;
const FRAGMENT = `#version 300 es
precision mediump float;
in vec2 place; in vec3 light; uniform sampler2D paint; uniform float cutoff; out vec4 colour;
void main() {
  vec4 texel = texture(paint, place);
  if (texel.a < cutoff) discard;
  colour = vec4(texel.rgb * light, 1.0);
}`;

export class Viewer {
  constructor(canvas) {
    Object.assign(this, { canvas, gl: canvas.getContext("webgl2"), turn: -20, tilt: 45, zoom: 1, parts: [] });
    const { gl } = this;
    if (!gl) throw new Error("This browser has no WebGL 2, so it cannot show a level in 3D.");
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    this.white = this.texture(new ImageData(new Uint8ClampedArray([255, 255, 255, 255]), 1), gl.NEAREST);
    // A touch has no movementX in some browsers.
    let before;
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture((before = event).pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons || event.pointerId !== before?.pointerId) return;
      this.move((event.clientX - before.clientX) / 2, (event.clientY - before.clientY) / 2);
      before = event;
    });
    canvas.addEventListener("keydown", (event) => this.move({ a: -10, d: 10 }[event.key.toLowerCase()] ?? 0, 0));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom = Math.min(4, Math.max(0.6, this.zoom * 0.999 ** event.deltaY));
      this.draw();
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  // Returns the level JSON in the file.
  async load(file) {
    const { gl } = this;
    const length = new DataView(file).getUint32(12, true);
    const scene = JSON.parse(new TextDecoder().decode(file.slice(20, 20 + length)));
    const binary = file.slice(28 + length);
    const textures = await Promise.all(scene.textures.map(async ({ source, sampler }) => {
      const { byteOffset, byteLength } = scene.bufferViews[scene.images[source].bufferView];
      const image = await createImageBitmap(new Blob([binary.slice(byteOffset, byteOffset + byteLength)]));
      return this.texture(image, scene.samplers[sampler].magFilter);
    }));
    for (const old of this.textures ?? []) gl.deleteTexture(old);
    for (const target of [gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER]) gl.bufferData(target, binary, gl.STATIC_DRAW);
    Object.assign(this, { scene, textures, parts: [] });
    this.gather(scene.nodes[0], new DOMMatrix());
    const corners = this.parts.flatMap(({ matrix, attributes }) => {
      const { min, max } = scene.accessors[attributes.POSITION];
      return [min, max].map((corner) => matrix.transformPoint(new DOMPoint(...corner)));
    });
    const span = (axis) => corners.reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [1e9, -1e9]);
    const [[left, right], [far, near]] = [span("x"), span("z")];
    this.fit = new DOMMatrix().scale3d(2 / Math.hypot(right - left, near - far)).translate(-(left + right) / 2, 0, -(far + near) / 2);
    this.draw();
    return scene.nodes[0].extras;
  }

  texture(image, filter) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    for (const which of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, which, filter);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    return texture;
  }

  gather(node, above) {
    const [x, y, z, w] = node.rotation ?? [0, 0, 0, 1];
    const matrix = above.translate(...(node.translation ?? [0, 0, 0])).rotateAxisAngle(x, y, z, (Math.acos(w) * 360) / Math.PI);
    matrix.scaleSelf(...(node.scale ?? [1, 1, 1]));
    for (const primitive of this.scene.meshes[node.mesh]?.primitives ?? []) this.parts.push({ matrix, ...primitive });
    for (const child of node.children ?? []) this.gather(this.scene.nodes[child], matrix);
  }

  move(turn, tilt) {
    this.turn += turn;
    this.tilt = Math.min(90, Math.max(10, this.tilt + tilt));
    this.draw();
  }

  draw() {
    const { gl, canvas, scene } = this;
    if (!this.parts.length || !canvas.clientWidth) return;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const uniform = (name) => gl.getUniformLocation(this.program, name);
    const pixels = Math.min(canvas.width, canvas.height * 1.15) * this.zoom;
    gl.uniform2f(uniform("zoom"), pixels / canvas.width, pixels / canvas.height);
    const view = new DOMMatrix().translate(0, 0.1).rotate(this.tilt, 0, 0).rotate(0, this.turn, 0).multiply(this.fit);
    gl.uniformMatrix4fv(uniform("view"), false, view.toFloat32Array());
    for (const { matrix, attributes, indices, material } of this.parts) {
      const { pbrMetallicRoughness, alphaMode } = scene.materials[material];
      gl.bindTexture(gl.TEXTURE_2D, this.textures[pbrMetallicRoughness.baseColorTexture?.index] ?? this.white);
      gl.uniform1f(uniform("cutoff"), alphaMode === "MASK" ? 0.5 : 0);
      for (const place of ["TEXCOORD_0", "COLOR_0"].map((name) => gl.getAttribLocation(this.program, name))) {
        gl.disableVertexAttribArray(place);
        gl.vertexAttrib4f(place, 1, 1, 1, 1);
      }
      gl.uniformMatrix4fv(uniform("model"), false, matrix.toFloat32Array());
      for (const [name, index] of Object.entries(attributes)) {
        const { bufferView, type } = scene.accessors[index];
        const place = gl.getAttribLocation(this.program, name);
        gl.enableVertexAttribArray(place);
        gl.vertexAttribPointer(place, Number(type.at(-1)), gl.FLOAT, false, 0, scene.bufferViews[bufferView].byteOffset);
      }
      const { count, bufferView } = scene.accessors[indices ?? attributes.POSITION];
      if (indices === undefined) gl.drawArrays(gl.TRIANGLES, 0, count);
      else gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, scene.bufferViews[bufferView].byteOffset);
    }
  }
}
