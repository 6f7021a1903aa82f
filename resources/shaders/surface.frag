// Compiled with and without FLAT and TEXTURED. Writes premultiplied sRGB.
in vec3 seenPosition;
in vec3 seenNormal;
in vec2 texel;
in vec4 vertexColor;
flat in vec4 baseColor;
flat in vec3 depthPlane;
flat in vec2 material; // 1 if unlit; the alpha cutoff, or a negative number to blend.

uniform sampler2D picture;
uniform float ambient;
uniform int lightCount;
uniform vec4 lightPlace[8]; // A position with w = 1, or the direction to a sun with w = 0.
uniform vec4 lightColor[8];
uniform vec4 lightCone[8];  // The beam's direction, and the cosine of its edge.

out vec4 fragment;

vec3 lightOn(vec3 facing)
{
    vec3 light = vec3(ambient);
    for (int i = 0; i < lightCount; ++i) {
        vec3 toLight = lightPlace[i].xyz - lightPlace[i].w * seenPosition;
        float inverse = inversesqrt(max(dot(toLight, toLight), 1e-12));
        toLight *= inverse;
        float edge = lightCone[i].w;
        float beam = smoothstep(edge, mix(edge, 1.0, 0.2), -dot(toLight, lightCone[i].xyz));
        light += lightColor[i].rgb * (max(dot(facing, toLight), 0.0) * inverse * inverse * beam);
    }
    return light;
}

void main()
{
    vec4 surface = vertexColor;
#ifdef TEXTURED
    vec4 sampled = texture(picture, texel);
    surface *= vec4(sampled.rgb / max(sampled.a, 1e-4), sampled.a);
    if (surface.a < (material.y < 0.0 ? 0.004 : material.y)) {
        discard;
    }
#endif
    float alpha = baseColor.a * (material.y < 0.0 ? surface.a : 1.0);
    vec3 shown = baseColor.rgb * surface.rgb;

#ifdef FLAT
    // Every shape in one plane gets bit-identical depths, so the order of drawing alone decides which is on top.
    gl_FragDepth = dot(depthPlane, vec3(gl_FragCoord.xy, 1.0));
#else
    vec3 facet = normalize(cross(dFdx(seenPosition), dFdy(seenPosition)));
    vec3 facing = dot(seenNormal, seenNormal) < 1e-6 ? facet : normalize(seenNormal);
    facing *= dot(facing, facet) < 0.0 ? -1.0 : 1.0;
    // Under a pure power curve, lighting in linear light is one multiplication of the encoded colour.
    shown *= mix(pow(lightOn(facing), vec3(1.0 / 2.2)), vec3(1.0), material.x);
#endif
    fragment = vec4(min(shown, 1.0) * alpha, alpha);
}
