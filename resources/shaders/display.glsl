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
