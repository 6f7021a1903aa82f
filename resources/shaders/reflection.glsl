// How a surface reflects the lights and the sky: appendix B of the glTF 2.0 specification, times pi, so that a white
// matte surface that faces a light of strength 1 is white. Without SPECULAR it is matte.
struct Finish {
    vec3 diffuse;
    vec3 headOn; // What it mirrors when it is seen straight on.
    float roughness;
};

float fifth(float x)
{
    return x * x * x * x * x;
}

vec3 reflected(Finish finish, vec3 normal, vec3 toEye, vec3 toLight)
{
    float lit = max(dot(normal, toLight), 0.0);
#ifdef SPECULAR
    vec3 halfway = (toEye + toLight) * inversesqrt(max(dot(toEye + toLight, toEye + toLight), 1e-12));
    float seen = max(dot(normal, toEye), 1e-3);
    float aligned = max(dot(normal, halfway), 0.0);
    float alpha = finish.roughness * finish.roughness;
    float squared = min(alpha * alpha + sky[2].w, 1.0); // A wide light spreads its highlight.
    float peak = aligned * aligned * (squared - 1.0) + 1.0;
    float masking = (lit + sqrt(mix(lit * lit, 1.0, squared))) * (seen + sqrt(mix(seen * seen, 1.0, squared)));
    float grazing = fifth(1.0 - clamp(dot(toEye, halfway), 0.0, 1.0));
    vec3 fresnel = mix(finish.headOn, vec3(1.0), grazing);
    return lit * (finish.diffuse * (1.0 - grazing) + fresnel * (squared / (peak * peak * masking)));
#else
    return lit * finish.diffuse;
#endif
}

vec3 reflectedSky(Finish finish, vec3 normal, vec3 toEye)
{
    vec3 light = finish.diffuse * skyToward(normal, 1.0);
#ifdef SPECULAR
    // A rough surface mirrors less at its rim, loses some light between its facets, and looks more along its normal.
    float alpha = finish.roughness * finish.roughness;
    float grazing = fifth(1.0 - clamp(dot(normal, toEye), 0.0, 1.0)) * (1.0 - finish.roughness);
    vec3 mirrored = mix(finish.headOn, vec3(1.0), grazing) * (1.0 - 0.4 * alpha);
    vec3 direction = normalize(mix(reflect(-toEye, normal), normal, alpha));
    light = light * (1.0 - grazing) + mirrored * sky[0].w * skyToward(direction, min(1.5 * alpha, 1.0));
#endif
    return light;
}

vec3 lightFrom(Finish finish, vec3 point, vec3 normal, vec3 smoothNormal, vec3 toEye, float occlusion)
{
    vec3 light = occlusion * reflectedSky(finish, normal, toEye);
    vec3 toLight;
#if SHADOWS > 0
    for (int index = 0; index < SHADOWS; ++index) {
        vec3 strength = arriving(index, point, toLight) * unshadowed(index, point, smoothNormal);
        light += strength * reflected(finish, normal, toEye, toLight);
    }
#endif
    for (int index = SHADOWS; index < LIGHTS; ++index) {
        vec3 strength = arriving(index, point, toLight);
        light += strength * reflected(finish, normal, toEye, toLight);
    }
    return light;
}
