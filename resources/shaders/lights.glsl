// LIGHTS lights, of which the first SHADOWS cast shadows. See Lighting.cpp for the arrays. All is in the camera's space.
uniform vec4 lights[3 * LIGHTS];
uniform vec4 sky[3]; // The light from above and from below, and the way up.

#if SHADOWS > 0
uniform vec4 shadows[8 * SHADOWS];
uniform vec2 shadowTiles; // The texels along a side of one map, and the maps in a row of the atlas.
uniform sampler2DShadow shadowAtlas;

float unshadowed(int light, vec3 point, vec3 normal)
{
    int at = 8 * light;
    vec2 ends = shadows[at + 4].xy;
    vec4 cascade = -point.z < ends.x ? shadows[at + 5] : (-point.z < ends.y ? shadows[at + 6] : shadows[at + 7]);
    // With the casters' own offset, a step off the surface clears it as far as the filter reaches.
    float texelSize = dot(shadows[at + 3], vec4(point, 1.0)) / cascade.z;
    vec4 seen = vec4(point + 1.5 * texelSize * normal, 1.0)
        * mat4(shadows[at], shadows[at + 1], shadows[at + 2], shadows[at + 3]);
    vec2 texel = (seen.xy / seen.w - cascade.xy) * cascade.z;
    float depth = min(seen.z / seen.w - 1e-6, 1.0);
    bool mapped = seen.w > 0.0 && min(texel.x, texel.y) > 2.0 && max(texel.x, texel.y) < shadowTiles.x - 2.0;
    float row = floor((cascade.w + 0.5) / shadowTiles.y);
    texel += vec2(cascade.w - row * shadowTiles.y, row) * shadowTiles.x;

    // A box three texels wide touches four each way. Each bilinear tap weighs two of them.
    vec2 first = floor(texel - 1.5);
    vec2 past = texel - 1.5 - first;
    vec4 weights = vec4(2.0 - past, 1.0 + past);
    vec4 taps = vec4(first + 0.5 + 1.0 / weights.xy, first + 2.5 + past / weights.zw)
        / vec2(textureSize(shadowAtlas, 0)).xyxy;
    float lit = weights.x * weights.y * textureLod(shadowAtlas, vec3(taps.xy, depth), 0.0)
        + weights.z * weights.y * textureLod(shadowAtlas, vec3(taps.zy, depth), 0.0)
        + weights.x * weights.w * textureLod(shadowAtlas, vec3(taps.xw, depth), 0.0)
        + weights.z * weights.w * textureLod(shadowAtlas, vec3(taps.zw, depth), 0.0);
    return mapped ? lit / 9.0 : 1.0;
}
#endif

// What a surface that faced the light would get, were nothing in the way. The falloffs are KHR_lights_punctual's.
vec3 arriving(int light, vec3 point, out vec3 toLight)
{
    vec4 place = lights[3 * light];
    vec4 color = lights[3 * light + 1];
#ifdef LAMPS
    vec4 cone = lights[3 * light + 2];
    toLight = place.xyz - place.w * point;
    float squared = max(dot(toLight, toLight), 1e-12);
    toLight *= inversesqrt(squared);
    float beam = clamp(cone.w - dot(toLight, cone.xyz), 0.0, 1.0);
    float spent = squared * color.w;
    return color.rgb * (beam * beam * max(1.0 - spent * spent, 0.0) / squared);
#else
    toLight = place.xyz;
    return color.rgb;
#endif
}

// The mean of the sky and the ground round a direction. A `spread` of 1 is a matte surface's, and 0 a mirror's.
vec3 skyToward(vec3 direction, float spread)
{
    float rise = dot(direction, sky[2].xyz);
    return mix(sky[1].rgb, sky[0].rgb, 0.5 + 0.5 * rise / mix(abs(rise) + 0.01, 1.0, spread));
}
