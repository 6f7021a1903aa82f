// From linear light to what a screen is sent.
float brightest(vec3 light)
{
    return max(light.r, max(light.g, light.b));
}

vec3 toneMapped(vec3 light)
{
#if defined(NEUTRAL)
    // Khronos PBR Neutral: takes off the 4% that everything mirrors, and eases what is above the knee toward white.
    const float knee = 0.76;
    float least = min(min(light.r, min(light.g, light.b)), 0.08);
    light -= least - least * least / 0.16;
    float peak = max(brightest(light), knee);
    float eased = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (0.15 * (peak - eased) + 1.0));
#elif defined(FILMIC)
    // An S-curve on each channel, with a toe and a long shoulder. It keeps middle grey, 0.18.
    vec3 steep = pow(light, vec3(1.5));
    return steep / (steep + 0.3479);
#else
    return light;
#endif
}

vec3 encoded(vec3 light)
{
    light = clamp(light, 0.0, 1.0);
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

vec3 decoded(vec3 level)
{
    return mix(level / 12.92, pow((level + 0.055) / 1.055, vec3(2.4)), greaterThan(level, vec3(0.04045)));
}

uniform vec4 backdrop; // The background's sRGB, and 0 if the picture is transparent.

// What a ghost or the grid writes, given its sRGB and its opacity. These are ink and not light, so over the background
// they look the same on either kind of canvas.
vec4 overlaid(vec3 ink, float opacity)
{
#ifdef LINEAR_CANVAS
    vec3 behind = decoded(backdrop.rgb);
    vec3 wanted = decoded(mix(backdrop.rgb, ink, opacity));
    vec3 contrast = decoded(ink) - behind;
    float cover = clamp((dot(wanted - behind, contrast) + 1e-7 * opacity) / (dot(contrast, contrast) + 1e-7), 0.0, 1.0);
    return backdrop.a > 0.0 ? vec4(max(wanted - (1.0 - cover) * behind, 0.0), cover) : vec4(decoded(ink), 1.0) * opacity;
#else
    return vec4(ink, 1.0) * opacity;
#endif
}
