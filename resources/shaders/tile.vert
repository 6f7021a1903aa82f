// An instance for each tile, cut to a band of rows. With MOVING it covers those that a move crosses, and without it the
// rest. A branch would not do: a software rasteriser takes both sides.
in vec3 position; // 0 or 1.

uniform sampler2D sharp;
uniform sampler2D openGuides;
uniform sampler2D closeGuides;
uniform int tileSide;
uniform vec2 tileShift;
uniform vec2 band; // Its bottom and top, in pixels.

void main()
{
    int columns = textureSize(openGuides, 0).x;
    ivec2 tile = ivec2(gl_InstanceID % columns, gl_InstanceID / columns);
    bool still = texelFetch(openGuides, tile, 0) == vec4(0.0) && texelFetch(closeGuides, tile, 0) == vec4(0.0);
#ifdef MOVING
    bool covered = !still;
#else
    bool covered = still;
#endif
    vec2 size = vec2(textureSize(sharp, 0));
    vec2 pixel = (vec2(tile) + (covered ? position.xy : vec2(0.0))) * float(tileSide) - tileShift;
    gl_Position = vec4(2.0 * clamp(pixel, vec2(0.0, band.x), vec2(size.x, band.y)) / size - 1.0, 0.0, 1.0);
}
