// For each tile of the velocity buffer and each half of the shutter, the nearest pixel that moves. Among equals, the
// one most in the middle stands for the rest. The fourth number is its index in the tile.
uniform sampler2D toOpen;
uniform sampler2D toClose;
uniform int tileSide;
uniform vec2 tileShift; // Pixels by which the first tile starts before the picture.

layout(location = 0) out vec4 opening;
layout(location = 1) out vec4 closing;

void consider(vec4 pixel, float offCentre, inout vec4 best)
{
    pixel.z -= 4e-5 * offCentre * abs(pixel.z);
    best = dot(pixel.xy, pixel.xy) > 0.25 && pixel.z > best.z ? pixel : best;
}

void main()
{
    vec4 early = vec4(0.0, 0.0, -1e30, 0.0);
    vec4 late = early;
    ivec2 corner = ivec2(gl_FragCoord.xy) * tileSide - ivec2(tileShift);
    ivec2 last = textureSize(toOpen, 0) - 1;
    // A chequerboard of half the pixels still meets every row and column.
    for (int y = 0; y < tileSide; ++y) {
        for (int x = y % 2; x < tileSide; x += 2) {
            ivec2 at = clamp(corner + ivec2(x, y), ivec2(0), last);
            float offCentre = length((vec2(x, y) + 0.5) / float(tileSide) - 0.5);
            consider(vec4(texelFetch(toOpen, at, 0).xyz, y * tileSide + x), offCentre, early);
            consider(vec4(texelFetch(toClose, at, 0).xyz, y * tileSide + x), offCentre, late);
        }
    }
    opening = early;
    closing = late;
}
