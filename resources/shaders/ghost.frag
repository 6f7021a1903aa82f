// Follows surface.vert. It has no lights, since there may be dozens of ghosts.
#pragma include maps-frag.glsl
#pragma include display.glsl

in vec3 seenPosition;
in vec3 seenNormal;
flat in vec4 baseColor;
flat in vec4 ghostTint;
flat in vec3 depthPlane;
flat in vec2 alphaRule; // 1 if it is not shaded; the cutoff, or a negative number to blend.

out vec4 fragment;

void main()
{
    vec3 own = baseColor.rgb;
#ifdef CUTS
    vec4 paint = paintHere();
    if (paint.a < (alphaRule.y < 0.0 ? 0.5 : alphaRule.y)) {
        discard;
    }
#ifdef PREMULTIPLIED
    own *= paint.rgb;
#else
    own *= sqrt(paint.rgb); // Near enough to sRGB, under the tint.
#endif
#endif
    vec3 shown = mix(own, ghostTint.rgb, ghostTint.a);
#ifdef FLAT
    gl_FragDepth = dot(depthPlane, vec3(gl_FragCoord.xy, 1.0));
#else
    vec3 facing = dot(seenNormal, seenNormal) < 1e-6 ? cross(dFdx(seenPosition), dFdy(seenPosition)) : seenNormal;
    shown *= alphaRule.x > 0.0 ? 1.0 : 0.55 + 0.45 * abs(normalize(facing).z);
#endif
    fragment = overlaid(shown, baseColor.a);
}
