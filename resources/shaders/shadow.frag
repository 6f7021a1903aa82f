// Writes only depth. What is translucent covers some of every three texels square, which the filter averages exactly.
#pragma include maps-frag.glsl

flat in vec2 alphaRule;

void main()
{
#ifdef CUTS
    float alpha = paintHere().a;
    float cover = alphaRule.x * (alphaRule.y < 0.0 ? alpha : step(alphaRule.y, alpha));
    ivec2 cell = ivec2(gl_FragCoord.xy);
    if (9.0 * cover < float(3 * ((cell.x + cell.y) % 3) + cell.y % 3) + 0.5) {
        discard;
    }
#endif
}
