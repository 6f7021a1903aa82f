// A band right across the target, for the passes that work on pixels.
in vec3 position; // 0 or 1.

uniform vec2 band; // Its bottom and top, as shares of the height.

void main()
{
    gl_Position = vec4(2.0 * vec2(position.x, mix(band.x, band.y, position.y)) - 1.0, 0.0, 1.0);
}
