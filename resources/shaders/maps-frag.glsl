// Follows maps-vert.glsl.
in vec4 vertexColor;
in vec2 texel0, texel1, texel2, texel3, texel4, texel5;

uniform vec4 material[15];
uniform sampler2D map0, map1, map2, map3, map4, map5;
uniform float mipBias;

// The vertices' colour times the map's, with straight alpha.
vec4 paintHere()
{
    vec4 mapped = vec4(1.0);
#ifdef BASE_COLOR_MAP
    mapped = texture(map0, texel0, mipBias);
#endif
#ifdef PREMULTIPLIED
    mapped.rgb /= max(mapped.a, 1e-4);
#endif
#ifdef CLAY
    mapped.rgb = vec3(1.0);
#endif
#ifdef OPACITY_MAP
    mapped.a = texture(map5, texel5, mipBias).a;
#endif
    return vertexColor * mapped;
}
