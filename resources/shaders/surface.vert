// Everything is in the camera's space, which keeps floats exact far from the world's origin.
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 paint;

// For each instance; see Instance in DrawList.h.
in vec4 row0;
in vec4 row1;
in vec4 row2;
in vec4 color;
in vec4 tint;
in vec4 plane;
in vec4 style;

uniform mat4 toClip;

out vec3 seenPosition;
out vec3 seenNormal;
out vec2 texel;
out vec4 vertexColor;
flat out vec4 baseColor;
flat out vec4 ghostTint;
flat out vec3 depthPlane;
flat out vec2 material;

void main()
{
    vec4 point = vec4(position, 1.0);
    seenPosition = vec3(dot(row0, point), dot(row1, point), dot(row2, point));
    // The cofactor matrix keeps normals right under shear and uneven scale.
    vec3 turned = normal * mat3(cross(row1.xyz, row2.xyz), cross(row2.xyz, row0.xyz), cross(row0.xyz, row1.xyz));
    seenNormal = turned / max(length(turned), 1e-30);
    texel = uv;
    vertexColor = paint;
    baseColor = color;
    ghostTint = tint;
    depthPlane = plane.xyz;
    material = style.xy;
    gl_Position = toClip * vec4(seenPosition, 1.0);
    gl_Position.xy += style.zw * gl_Position.w;
}
