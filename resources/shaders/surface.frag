// Compiled for each set of features that is used; see Paint.h. Writes premultiplied sRGB or, with
// LINEAR_CANVAS, premultiplied linear light.
#pragma include maps-frag.glsl
#pragma include display.glsl

in vec3 seenPosition;
in vec3 seenNormal;
in vec4 seenTangent;
flat in vec4 baseColor; // In linear light with LINEAR, and otherwise sRGB.
flat in vec3 depthPlane;
flat in vec2 alphaRule; // y is the cutoff, or a negative number to blend.

layout(location = 0, index = 0) out vec4 fragment;
#ifdef GLASS
layout(location = 0, index = 1) out vec4 kept; // Multiplies what is behind, channel by channel.
#endif

#ifdef LIT
#pragma include lights.glsl
#pragma include reflection.glsl

uniform mat4 toClip;

#ifdef NORMAL_MAP
// Red is toward the right of the picture, and green toward its top.
vec3 mappedNormal(vec3 normal)
{
#ifdef TANGENTS
    vec3 right = seenTangent.xyz;
    vec3 up = cross(normal, right) * seenTangent.w;
#else
    vec2 du = vec2(dFdx(texel2.x), dFdy(texel2.x));
    vec2 dv = vec2(dFdx(texel2.y), dFdy(texel2.y));
    mat2x3 steps = mat2x3(dFdx(seenPosition), dFdy(seenPosition)) * sign(du.x * dv.y - du.y * dv.x);
    vec3 right = steps * vec2(dv.y, -dv.x);
    vec3 up = steps * vec2(du.y, -du.x);
#endif
    right -= normal * dot(normal, right);
    right *= inversesqrt(max(dot(right, right), 1e-36));
    up = cross(normal, right) * (dot(cross(normal, right), up) < 0.0 ? -1.0 : 1.0);
    vec3 tilt = texture(map2, texel2, mipBias).xyz * 2.0 - 1.0;
    return normalize(mat3(right, up, normal) * vec3(tilt.xy * material[0].z, max(tilt.z, 1e-3)));
}
#endif

// `passed` is the share of the light from behind that goes through.
Finish finishOf(vec3 color, out vec3 passed)
{
    vec4 mapped = vec4(1.0);
#ifdef METAL_ROUGH_MAP
    mapped = texture(map1, texel1, mipBias);
#endif
#ifdef GLOSS
    float metal = 0.0;
    vec3 headOn = material[2].rgb * mapped.rgb;
    float roughness = 1.0 - (1.0 - material[0].y) * mapped.a;
    vec3 diffuse = color * (1.0 - brightest(headOn));
#else
    float metal = material[0].x * mapped.b;
    vec3 headOn = mix(vec3(0.04), color, metal);
    float roughness = material[0].y * mapped.g;
    vec3 diffuse = color * 0.96 * (1.0 - metal);
#endif
    passed = vec3(0.0);
#ifdef GLASS
    // Blending can tint what is behind, but not blur it. So rough glass keeps some of its own colour.
    passed = diffuse * material[1].w * (1.0 - 0.5 * roughness);
    diffuse -= passed;
#endif
#if !defined(SPECULAR) && defined(GLOSS)
    diffuse += headOn;
#elif !defined(SPECULAR) && !defined(GLASS)
    diffuse = color;
#endif
    return Finish(diffuse, headOn, max(roughness, 0.05));
}

vec3 shaded(vec3 color, out vec3 passed)
{
    vec3 facet = cross(dFdx(seenPosition), dFdy(seenPosition));
    vec3 smoothNormal = normalize(dot(seenNormal, seenNormal) < 1e-6 ? facet : seenNormal);
    float side = dot(smoothNormal, facet) < 0.0 ? -1.0 : 1.0;
#ifdef NORMAL_MAP
    vec3 normal = side * mappedNormal(smoothNormal);
#else
    vec3 normal = side * smoothNormal;
#endif
    vec3 toEye = toClip[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : -normalize(seenPosition);
    float occlusion = 1.0;
#ifdef OCCLUSION_MAP
    occlusion = mix(1.0, texture(map3, texel3, mipBias).r, material[0].w);
#endif
    vec3 glow = material[1].rgb;
#ifdef EMISSION_MAP
    glow *= texture(map4, texel4, mipBias).rgb;
#endif
    Finish finish = finishOf(color, passed);
    vec3 light = glow + lightFrom(finish, seenPosition, normal, side * smoothNormal, toEye, occlusion);
    light = clamp(toneMapped(light * sky[1].w), 0.0, 1.0);
#ifdef GLASS
    passed = min(passed * (1.0 - fifth(1.0 - clamp(dot(normal, toEye), 0.0, 1.0))), 1.0 - light);
#endif
    return light;
}
#endif

void main()
{
    vec4 paint = paintHere();
#ifdef INK
    paint.rgb = vec3(1.0);
#endif
    vec3 shown = baseColor.rgb * paint.rgb;
    vec3 passed;
#ifdef LIT
    shown = shaded(shown, passed);
#endif
    shown = min(shown, 1.0);
#ifdef CUTS
    if (paint.a < (alphaRule.y < 0.0 ? 0.004 : alphaRule.y)) {
        discard;
    }
#endif
#ifdef FLAT
    // Every shape in one plane gets bit-identical depths, so the order of drawing alone decides which is on top.
    gl_FragDepth = dot(depthPlane, vec3(gl_FragCoord.xy, 1.0));
#endif
    float opacity = baseColor.a * (alphaRule.y < 0.0 ? paint.a : 1.0);
#if defined(LINEAR) && !defined(LINEAR_CANVAS)
    shown = encoded(shown);
#elif !defined(LINEAR) && defined(LINEAR_CANVAS) && !defined(OVERLAY)
    shown = decoded(shown);
#endif
#if defined(OVERLAY)
    fragment = overlaid(shown, opacity);
#elif defined(GLASS)
    fragment = vec4(shown, 1.0 + brightest(-passed)) * opacity;
    kept = vec4(mix(vec3(1.0), passed, opacity), 1.0);
#else
    fragment = vec4(shown, 1.0) * opacity;
#endif
}
