// Follows surface.vert, with and without FLAT and TEXTURED. It has no lights, since there may be dozens of ghosts.
in vec3 seenPosition;
in vec3 seenNormal;
in vec2 texel;
in vec4 vertexColor;
flat in vec4 baseColor;
flat in vec4 ghostTint;
flat in vec3 depthPlane;
flat in vec2 material;

uniform sampler2D picture;

out vec4 fragment;

void main()
{
    vec3 own = baseColor.rgb;
#ifdef TEXTURED
    vec4 sampled = texture(picture, texel);
    if (sampled.a < 0.5) {
        discard;
    }
    own *= sampled.rgb / sampled.a;
#endif
    vec3 shown = mix(own, ghostTint.rgb, ghostTint.a);
#ifdef FLAT
    gl_FragDepth = dot(depthPlane, vec3(gl_FragCoord.xy, 1.0));
#else
    vec3 facing = dot(seenNormal, seenNormal) < 1e-6 ? cross(dFdx(seenPosition), dFdy(seenPosition)) : seenNormal;
    shown *= max(0.55 + 0.45 * abs(normalize(facing).z), material.x);
#endif
    fragment = vec4(shown, 1.0) * baseColor.a;
}
