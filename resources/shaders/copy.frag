uniform sampler2D sharp;

out vec4 fragment;

void main()
{
    fragment = texelFetch(sharp, ivec2(gl_FragCoord.xy), 0);
}
