// From a canvas in linear light to premultiplied sRGB. The canvas was cleared to white where it is transparent, so that
// tinted glass has something to tint, and what is left of that white is taken out here.
#pragma include display.glsl

uniform sampler2D canvas;

out vec4 fragment;

void main()
{
    vec4 mixed = texelFetch(canvas, ivec2(gl_FragCoord.xy), 0);
    fragment = vec4(encoded((mixed.rgb - (1.0 - mixed.a)) / max(mixed.a, 1e-4)), 1.0) * mixed.a;
}
