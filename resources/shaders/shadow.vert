// Draws a caster into one map of the shadow atlas.
#pragma include maps-vert.glsl

in vec3 position;

// For each instance; see shadowList() in DrawList.h.
in vec4 row0;
in vec4 row1;
in vec4 row2;
in vec4 plane;
in vec4 tint;
in vec4 color;
in vec4 style;

flat out vec2 alphaRule; // The opacity; the cutoff, or a negative number to blend.
out float gl_ClipDistance[4];

void main()
{
    passOnPaint();
    vec4 clip = vec4(position, 1.0) * mat4(row0, row1, row2, plane);
    gl_ClipDistance[0] = clip.w + clip.x;
    gl_ClipDistance[1] = clip.w - clip.x;
    gl_ClipDistance[2] = clip.w + clip.y;
    gl_ClipDistance[3] = clip.w - clip.y;
    alphaRule = vec2(color.a, style.y);
    gl_Position = vec4(clip.xy * tint.xy + clip.w * tint.zw, clip.zw);
}
