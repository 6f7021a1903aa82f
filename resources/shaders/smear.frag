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

ivec2 pixelBack(vec2 move)
{
    return clamp(ivec2(gl_FragCoord.xy - move), ivec2(0), textureSize(sharp, 0) - 1);
}

// Its move, its nearness and its approach.
vec4 surfaceAt(sampler2D moves, ivec2 pixel)
{
    vec4 surface = texelFetch(moves, pixel, 0);
    return vec4(surface.xy, surface.z == 0.0 ? -1e30 : surface.z, surface.w);
}

bool movesLike(vec4 other, vec4 own)
{
    return distance(other.xy, own.xy) <= 0.35 * length(own.xy) + 0.02;
}

// Follows this pixel's own move back. It ends on more of the same surface, on what that uncovers, or on something in
// front, which must not be dragged along: the surface is then guessed from the other side.
ivec2 ownSource(sampler2D moves, vec4 own, vec2 gradient, float time, out float nearness)
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 source = pixelBack(time * own.xy);
    ivec2 mirror = pixelBack(-time * own.xy);
    vec4 found = surfaceAt(moves, source);
    vec4 mirrored = surfaceAt(moves, mirror);
    // The gradient is trusted only if it holds on the other side, as it does on a floor but not at the rim of a ball.
    float slack = 5e-5 * abs(own.z);
    float rise = dot(gradient, vec2(mirror - here));
    bool planar = abs(mirrored.z - own.z - rise) <= slack + 0.2 * abs(rise);
    float expected = own.z + (planar ? dot(gradient, vec2(source - here)) : 0.0);
    bool hidden = !movesLike(found, own) && found.z > expected + slack + 0.004 * abs(expected - own.z);
    bool boxedIn = !movesLike(mirrored, own) && mirrored.z > own.z;
    nearness = hidden ? own.z + time * own.w : found.z + time * found.w;
    return hidden ? (boxedIn ? here : mirror) : source;
}

// Lets a nearer surface that arrives along `guide` cover the pixel.
void cover(sampler2D moves, vec2 guide, vec4 own, float time, inout ivec2 source, inout float nearness)
{
    ivec2 from = pixelBack(time * guide);
    vec4 found = surfaceAt(moves, from);
    vec2 way = time * guide;
    float speed = length(found.xy);
    bool arrives = speed > 0.25 && length(way) <= speed + 0.5 && distance(way, time * found.xy) <= 0.5 + 0.4 * length(way);
    float arrival = found.z + time * found.w;
    if (arrives && arrival > nearness && !movesLike(found, own)) {
        source = from;
        nearness = arrival;
    }
}

vec4 tap(sampler2D moves, vec4 guides, vec4 own, vec2 gradient, float time)
{
    float nearness;
    ivec2 source = ownSource(moves, own, gradient, time, nearness);
    cover(moves, guides.xy, own, time, source, nearness);
    cover(moves, guides.zw, own, time, source, nearness);
    return lightAt(source);
}

// Evenly spread over any few neighbouring pixels (Jimenez 2014).
float noiseAt(vec2 pixel)
{
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    float offset = fract(timeOffset + noiseAt(gl_FragCoord.xy));
    // Borrowing from the neighbouring tiles hides their edges.
    ivec2 tile = (pixelBack((fract(offset * vec2(5.0, 7.0)) - 0.5) * float(tileSide)) + ivec2(tileShift)) / tileSide;
    vec4 early = texelFetch(openGuides, tile, 0);
    vec4 late = texelFetch(closeGuides, tile, 0);
    vec4 opening = surfaceAt(toOpen, here);
    vec4 closing = surfaceAt(toClose, here);
    vec2 gradient = uintBitsToFloat(floatBitsToUint(vec2(opening.w, closing.w)) << 16);
    vec4 sum = vec4(0.0);
    for (int index = 0; index < taps; ++index) {
        sum += tap(toOpen, early, opening, gradient, (float(index) + 1.0 - offset) / float(taps));
        sum += tap(toClose, late, closing, gradient, (float(index) + offset) / float(taps));
    }
    fragment = vec4(encoded(sum.rgb / max(sum.a, 1e-3)), 1.0) * (sum.a / float(2 * taps));
}
