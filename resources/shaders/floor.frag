// Follows surface.vert. The floor is unseen but for its shadows: the contact shadow, in its map's alpha, and the lights'.
#pragma include maps-frag.glsl
#pragma include display.glsl

in vec3 seenPosition;
flat in vec4 baseColor;

out vec4 fragment;

#if SHADOWS > 0
#pragma include lights.glsl

float shareOfLight()
{
    vec3 up = sky[2].xyz;
    vec2 light = vec2(dot(sky[0].rgb, vec3(1.0)) + 1e-6); // With the shadows, and without.
    vec3 toLight;
    for (int index = 0; index < LIGHTS; ++index) {
        float strength = dot(arriving(index, seenPosition, toLight), vec3(1.0));
        float share = index < SHADOWS ? unshadowed(min(index, SHADOWS - 1), seenPosition, up) : 1.0;
        light += strength * max(dot(up, toLight), 0.0) * vec2(share, 1.0);
    }
    return light.x / light.y;
}
#endif

void main()
{
    float left = 1.0 - paintHere().a; // As a share of the sRGB behind it.
#if SHADOWS > 0
    left *= pow(shareOfLight(), 1.0 / 2.2);
#endif
    left = mix(1.0, left, baseColor.a);
#ifdef LINEAR_CANVAS
    left = pow(left, backdrop.a > 0.0 ? 2.2 : 1.0); // Other programs lay a transparent picture over sRGB.
#endif
    fragment = vec4(0.0, 0.0, 0.0, 1.0 - left);
}
