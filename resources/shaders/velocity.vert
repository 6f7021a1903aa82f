// The picture's own surfaces, each with where it is as the shutter opens and as it closes.
#pragma include maps-vert.glsl

in vec3 position;
in vec3 openPosition;
in vec3 closePosition;

// For each instance; see Instance in DrawList.h.
in vec4 row0;
in vec4 row1;
in vec4 row2;
in vec4 plane;
in vec4 style;
in vec4 openX;
in vec4 openY;
in vec4 openW;
in vec4 closeX;
in vec4 closeY;
in vec4 closeW;

uniform mat4 toClip;

out vec3 atOpen; // Window pixels (times depth, in perspective), and depth.
out vec3 atClose;
out float depth;
flat out vec4 depthPlane;
flat out float cutoff;

void main()
{
    vec4 point = vec4(position, 1.0);
    vec3 seen = vec3(dot(row0, point), dot(row1, point), dot(row2, point));
    atOpen = vec4(openPosition, 1.0) * mat3x4(openX, openY, openW);
    atClose = vec4(closePosition, 1.0) * mat3x4(closeX, closeY, closeW);
    depth = -seen.z;
    passOnPaint();
    depthPlane = plane;
    cutoff = style.y;
    gl_Position = toClip * vec4(seen, 1.0);
}
