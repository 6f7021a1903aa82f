// At several times in the shutter, finds the pixel of the sharp picture whose surface is then here, and averages
// those in linear light. Reads and writes premultiplied sRGB.
#pragma include display.glsl

uniform sampler2D sharp;
uniform sampler2D toOpen;
uniform sampler2D toClose;
uniform sampler2D openGuides;
uniform sampler2D closeGuides;
uniform int tileSide;
uniform vec2 tileShift;
uniform float timeOffset; // 0 to 1, within the slice of the shutter that a tap stands for.

out vec4 fragment;

const int taps = 4; // In each half of the shutter.

vec4 lightAt(ivec2 pixel)
{
    vec4 color = texelFetch(sharp, pixel, 0);
    return vec4(decoded(color.rgb / max(color.a, 1e-4)), 1.0) * color.a;
}

ivec2 pixelOf(vec2 place)
{
    return clamp(ivec2(place), ivec2(0), textureSize(sharp, 0) - 1);
}

// Its move, its nearness and its approach.
vec4 surfaceAt(sampler2D moves, vec2 place)
{
    vec4 surface = texelFetch(moves, pixelOf(place), 0);
    return vec4(surface.xy, surface.z == 0.0 ? -1e30 : surface.z, surface.w);
}

bool movesLike(vec2 move, vec2 expected)
{
    return distance(move, expected) <= 0.35 * length(expected) + 0.02;
}

// A surface's move as an affine function of place, which holds for anything flat that turns or stretches.
struct Flow {
    vec2 at;
    vec2 move;
    mat2 change;
};

// The gentler side is the one that stays on the surface. If both are steep, neither does.
vec2 changeAlong(sampler2D moves, vec2 place, vec2 move, vec2 way)
{
    vec2 ahead = surfaceAt(moves, place + way).xy - move;
    vec2 behind = move - surfaceAt(moves, place - way).xy;
    vec2 change = dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
    return length(change) < min(1.2, 0.5 * length(move)) ? change : vec2(0.0);
}

Flow flowAt(sampler2D moves, vec2 place)
{
    vec2 move = surfaceAt(moves, place).xy;
    return Flow(place, move, mat2(changeAlong(moves, place, move, vec2(1, 0)), changeAlong(moves, place, move, vec2(0, 1))));
}

vec2 moveAt(Flow flow, vec2 place)
{
    return flow.move + flow.change * (place - flow.at);
}

// A step of Newton's method toward the place that arrives at this pixel, from one whose move is known.
vec2 originFrom(vec2 place, vec2 move, Flow flow, float time)
{
    mat2 m = mat2(1.0) + time * flow.change;
    vec2 miss = place + time * move - gl_FragCoord.xy;
    return place - mat2(m[1][1], -m[0][1], -m[1][0], m[0][0]) * miss / max(m[0][0] * m[1][1] - m[0][1] * m[1][0], 0.2);
}

struct Source {
    vec2 place;
    float nearness;
    bool uncovered; // The pixel's own surface has left it, and `place` is some of what lay behind.
};

// Follows this pixel's own surface back. It ends on more of the same, on what that uncovers, or on something in front,
// which must not be dragged along: the surface is then guessed from the other side.
Source ownSource(sampler2D moves, Flow flow, vec4 own, vec2 gradient, float time)
{
    vec2 here = gl_FragCoord.xy;
    vec2 source = originFrom(here, own.xy, flow, time);
    vec2 mirror = 2.0 * here - source;
    vec4 found = surfaceAt(moves, source);
    vec4 mirrored = surfaceAt(moves, mirror);
    // The gradient is trusted only if it holds on the other side, as it does on a floor but not at the rim of a ball.
    float slack = 5e-5 * abs(own.z);
    float rise = dot(gradient, vec2(pixelOf(mirror) - pixelOf(here)));
    bool planar = abs(mirrored.z - own.z - rise) <= slack + 0.2 * abs(rise);
    float expected = own.z + (planar ? dot(gradient, vec2(pixelOf(source) - pixelOf(here))) : 0.0);
    bool same = movesLike(found.xy, moveAt(flow, floor(source) + 0.5));
    if (same || found.z <= expected + slack + 0.004 * abs(expected - own.z)) {
        return Source(source, found.z + time * found.w, !same);
    }
    bool boxedIn = !movesLike(mirrored.xy, moveAt(flow, mirror)) && mirrored.z > own.z;
    return Source(boxedIn ? here : mirror, own.z + time * own.w, false);
}

// Lets a nearer surface that arrives along `guide` cover the pixel.
void cover(sampler2D moves, Flow guide, float time, inout Source source)
{
    vec2 guess = originFrom(guide.at, guide.move, guide, time);
    vec2 move = surfaceAt(moves, guess).xy;
    vec2 from = dot(move, move) > 0.06 ? originFrom(floor(guess) + 0.5, move, guide, time) : guess;
    vec4 found = surfaceAt(moves, from);
    vec2 way = gl_FragCoord.xy - from;
    bool arrives = dot(found.xy, found.xy) > 0.06 && distance(way, time * found.xy) <= 0.6 + 0.15 * length(way);
    float arrival = found.z + time * found.w;
    if (arrives && arrival > source.nearness) {
        source = Source(from, arrival, false);
    }
}

// The picture does not hold what a surface uncovers, and the place that it came from, `known`, would drag the
// background along. So this looks both ways along a line for the nearest of what lies behind. Each sample of the
// picture turns the line another way, and together they blend the surroundings smoothly.
vec2 nearestBehind(sampler2D moves, Flow flow, float nearness, vec2 known, float turn)
{
    vec2 here = gl_FragCoord.xy;
    vec2 ray = vec2(cos(turn), sin(turn));
    float reach = 4.0 * distance(known, here);
    for (float radius = 1.0; radius < reach; radius = 1.2 * radius + 0.5, ray = -ray) {
        vec2 place = here + radius * ray;
        vec4 found = surfaceAt(moves, place);
        bool behind = found.z < nearness && !movesLike(found.xy, moveAt(flow, place));
        known = behind ? place : known;
        reach = behind ? 0.0 : reach;
    }
    return known;
}

// The sum of one half of the shutter's taps.
vec4 smeared(sampler2D moves, vec4 guides, vec4 own, vec2 gradient, float offset)
{
    vec2 here = gl_FragCoord.xy;
    Flow flow = flowAt(moves, here);
    Flow closest = flowAt(moves, guides.xy);
    Flow nearest = flowAt(moves, guides.zw);
    vec4 sum = vec4(0.0);
    vec2 bare = vec2(0.0); // The taps that are uncovered: their count, and the sum of their times.
    vec2 behind = here;
    for (int index = taps - 1; index >= 0; --index) {
        float time = (float(index) + offset) / float(taps);
        Source source = ownSource(moves, flow, own, gradient, time);
        cover(moves, closest, time, source);
        cover(moves, nearest, time, source);
        sum += source.uncovered ? vec4(0.0) : lightAt(pixelOf(source.place));
        bare += source.uncovered ? vec2(1.0, time) : vec2(0.0);
        behind = source.uncovered ? source.place : behind;
    }
    behind = nearestBehind(moves, flow, own.z, behind, 6.2832 * fract(3.0 * offset));
    // What is behind may be moving too.
    vec2 move = surfaceAt(moves, behind).xy;
    vec2 earlier = behind - bare.y / max(bare.x, 1.0) * move;
    return sum + bare.x * lightAt(pixelOf(movesLike(surfaceAt(moves, earlier).xy, move) ? earlier : behind));
}

// Evenly spread over any few neighbouring pixels (Jimenez 2014).
float noiseAt(vec2 pixel)
{
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

void main()
{
    vec2 here = gl_FragCoord.xy;
    float offset = fract(timeOffset + noiseAt(here));
    // Borrowing from the neighbouring tiles hides their edges.
    ivec2 tile = (pixelOf(here - (fract(offset * vec2(5.0, 7.0)) - 0.5) * float(tileSide)) + ivec2(tileShift)) / tileSide;
    vec4 opening = surfaceAt(toOpen, here);
    vec4 closing = surfaceAt(toClose, here);
    vec2 gradient = uintBitsToFloat(floatBitsToUint(vec2(opening.w, closing.w)) << 16);
    vec4 sum = smeared(toOpen, texelFetch(openGuides, tile, 0), opening, gradient, 1.0 - offset)
        + smeared(toClose, texelFetch(closeGuides, tile, 0), closing, gradient, offset);
    fragment = vec4(encoded(sum.rgb / max(sum.a, 1e-3)), 1.0) * (sum.a / float(2 * taps));
}
