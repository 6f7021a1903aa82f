// Compiled with and without FLAT and TEXTURED. Each target holds the pixels by which the surface moves in one half of
// the shutter, its nearness, and one component of the gradient of that. Where there is no surface, all are zero.
in vec3 atOpen;
in vec3 atClose;
in float depth;
in vec2 texel;
flat in vec4 depthPlane;
flat in float cutoff;

uniform sampler2D picture;
uniform mat4 toClip;
uniform float longestMove; // Pixels.

layout(location = 0) out vec4 toOpen;
layout(location = 1) out vec4 toClose;

vec2 moveTo(vec3 place)
{
    vec2 move = place.xy / max(place.z, 1e-6) - gl_FragCoord.xy;
    return move * min(longestMove / max(length(move), 1e-6), 1.0);
}

void main()
{
    // Either form changes evenly across the picture of a plane, so the gradient tells where that plane goes.
    bool orthographic = toClip[3][3] == 1.0;
    float nearness = orthographic ? -depth : 1.0 / depth;
    vec2 gradient = vec2(dFdx(nearness), dFdy(nearness));
#ifdef TEXTURED
    if (texture(picture, texel).a < cutoff) {
        discard;
    }
#endif
#ifdef FLAT
    gl_FragDepth = dot(depthPlane.xyz, vec3(gl_FragCoord.xy, 1.0));
#endif
    nearness += 1e-4 * depthPlane.w * max(abs(nearness), 1e-6); // Shapes in one plane keep their stacking order.
    toOpen = vec4(moveTo(atOpen), nearness, gradient.x);
    toClose = vec4(moveTo(atClose), nearness, gradient.y);
}
