// For each tile and each half of the shutter, two of the moves that cross it: the one that passes closest to its
// middle, and the one that is nearest the camera.
uniform sampler2D openTiles;
uniform sampler2D closeTiles;
uniform int tileSide;
uniform int tileReach;

layout(location = 0) out vec4 opening;
layout(location = 1) out vec4 closing;

// `records` are the least miss, in tiles, and the most nearness so far.
void consider(vec3 tile, vec2 away, inout vec4 guides, inout vec2 records)
{
    vec2 move = tile.xy / float(tileSide);
    float miss = length(away + move * clamp(-dot(away, move) / max(dot(move, move), 1e-9), 0.0, 1.0));
    bool crosses = tile.z > -1e29 && miss < 2.2;
    if (crosses && miss < records.x) {
        guides.xy = tile.xy;
        records.x = miss;
    }
    if (crosses && tile.z > records.y) {
        guides.zw = tile.xy;
        records.y = tile.z;
    }
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 last = textureSize(openTiles, 0) - 1;
    vec4 early = vec4(0.0);
    vec4 late = early;
    vec2 earlyRecords = vec2(1e9, -1e30);
    vec2 lateRecords = earlyRecords;
    for (int y = -tileReach; y <= tileReach; ++y) {
        for (int x = -tileReach; x <= tileReach; ++x) {
            ivec2 at = clamp(here + ivec2(x, y), ivec2(0), last);
            consider(texelFetch(openTiles, at, 0).xyz, vec2(at - here), early, earlyRecords);
            consider(texelFetch(closeTiles, at, 0).xyz, vec2(at - here), late, lateRecords);
        }
    }
    opening = early;
    closing = late;
}
