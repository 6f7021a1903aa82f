// Covers the target.
in vec3 position; // 0 or 1.

void main()
{
    gl_Position = vec4(2.0 * position.xy - 1.0, 0.0, 1.0);
}
