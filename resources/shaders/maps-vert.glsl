// Passes on the vertex's colour, and its place in each map. Maps are numbered as MapSlot is, in Material.h.
in vec4 paint;
in vec2 uv0, uv1, uv2, uv3, uv4, uv5;

uniform vec4 material[15]; // See Paint::numbers.

out vec4 vertexColor;
out vec2 texel0, texel1, texel2, texel3, texel4, texel5;

vec2 placed(int map, vec2 uv)
{
    return vec3(uv, 1.0) * mat2x3(material[3 + 2 * map].xyz, material[4 + 2 * map].xyz);
}

void passOnPaint()
{
    vertexColor = paint;
#ifdef BASE_COLOR_MAP
    texel0 = placed(0, uv0);
#endif
#ifdef METAL_ROUGH_MAP
    texel1 = placed(1, uv1);
#endif
#ifdef NORMAL_MAP
    texel2 = placed(2, uv2);
#endif
#ifdef OCCLUSION_MAP
    texel3 = placed(3, uv3);
#endif
#ifdef EMISSION_MAP
    texel4 = placed(4, uv4);
#endif
#ifdef OPACITY_MAP
    texel5 = placed(5, uv5);
#endif
}
