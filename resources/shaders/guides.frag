// For each tile and each half of the shutter, the places of two pixels whose moves cross it: the one that passes closest
// to its middle, and the one that is nearest the camera. Both are zero if none does.
uniform sampler2D openTiles;
uniform sampler2D closeTiles;
uniform int tileSide;
uniform vec2 tileShift;
uniform int tileReach;

layout(location = 0) out vec4 opening;
layout(location = 1) out vec4 closing;

// `records` are the least miss, in tiles, and the most nearness so far.
void consider(vec4 tile, ivec2 at, inout vec4 guides, inout vec2 records)
{
    vec2 away = vec2(at - ivec2(gl_FragCoord.xy));
    vec2 place = max(vec2(at * tileSide + ivec2(int(tile.w) % tileSide, int(tile.w) / tileSide)) - tileShift, 0.0) + 0.5;
    vec2 move = tile.xy / float(tileSide);
    float miss = length(away + move * clamp(-dot(away, move) / max(dot(move, move), 1e-9), 0.0, 1.0));
    bool crosses = tile.z > -1e29 && miss < 2.2;
    if (crosses && miss < records.x) {
        guides.xy = place;
        records.x = miss;
    }
    if (crosses && tile.z > records.y) {
        guides.zw = place;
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
            consider(texelFetch(openTiles, at, 0), at, early, earlyRecords);
            consider(texelFetch(closeTiles, at, 0), at, late, lateRecords);
        }
    }
    opening = early;
    closing = late;
}
