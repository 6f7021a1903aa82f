// Each target holds the pixels by which the surface moves in one half of
// the shutter, and its nearness. The fourth number is a pair: how much nearer it comes meanwhile, and one component of
// the gradient of its nearness. Where there is no surface, all are zero.
#pragma include maps-frag.glsl

in vec3 atOpen;
in vec3 atClose;
in float depth;
flat in vec4 depthPlane;
flat in float cutoff;

uniform mat4 toClip;
uniform float longestMove; // Pixels.

layout(location = 0) out vec4 toOpen;
layout(location = 1) out vec4 toClose;

bool isOrthographic()
{
    return toClip[3][3] == 1.0;
}

// Either form changes evenly across the picture of a plane, so the gradient tells where that plane goes.
float nearnessAt(float depth)
{
    return isOrthographic() ? -depth : 1.0 / max(depth, 1e-6);
}

vec2 moveTo(vec3 place)
{
    vec2 move = place.xy / (isOrthographic() ? 1.0 : max(place.z, 1e-6)) - gl_FragCoord.xy;
    return move * min(longestMove / max(length(move), 1e-6), 1.0);
}

// The upper halves of two floats. The first reads back as itself, to three digits, and is kept from being denormal.
float paired(float first, float second)
{
    uint upper = floatBitsToUint(abs(first) < 1e-30 ? 1e-30 : first) & 0xffff0000u;
    return uintBitsToFloat(upper | ((floatBitsToUint(second) + 0x8000u) >> 16));
}

void main()
{
    float nearness = nearnessAt(depth);
    vec2 gradient = vec2(dFdx(nearness), dFdy(nearness));
    vec2 approach = vec2(nearnessAt(atOpen.z), nearnessAt(atClose.z)) - nearness;
#ifdef CUTS
    if (paintHere().a < cutoff) {
        discard;
    }
#endif
#ifdef FLAT
    gl_FragDepth = dot(depthPlane.xyz, vec3(gl_FragCoord.xy, 1.0));
#endif
    nearness += 1e-4 * depthPlane.w * max(abs(nearness), 1e-6); // Shapes in one plane keep their stacking order.
    toOpen = vec4(moveTo(atOpen), nearness, paired(approach.x, gradient.x));
    toClose = vec4(moveTo(atClose), nearness, paired(approach.y, gradient.y));
}
