// Everything is in the camera's space, which keeps floats exact far from the world's origin.
#pragma include maps-vert.glsl

in vec3 position;
in vec3 normal;
in vec4 tangent;

// For each instance; see Instance in DrawList.h.
in vec4 row0;
in vec4 row1;
in vec4 row2;
in vec4 color;
in vec4 tint;
in vec4 plane;
in vec4 style;

uniform mat4 toClip;

invariant gl_Position; // A depth pre-pass uses another variant of this shader.
out vec3 seenPosition;
out vec3 seenNormal;
out vec4 seenTangent;
flat out vec4 baseColor;
flat out vec4 ghostTint;
flat out vec3 depthPlane;
flat out vec2 alphaRule;

void main()
{
    passOnPaint();
    seenPosition = vec4(position, 1.0) * mat3x4(row0, row1, row2);
    // The cofactor matrix keeps normals right under shear and uneven scale.
    mat3 cofactors = mat3(cross(row1.xyz, row2.xyz), cross(row2.xyz, row0.xyz), cross(row0.xyz, row1.xyz));
    float mirror = dot(row0.xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = normal * cofactors;
    seenNormal = turned * (mirror / max(length(turned), 1e-30));
#ifdef TANGENTS
    seenTangent = vec4(vec4(tangent.xyz, 0.0) * mat3x4(row0, row1, row2), mirror * tangent.w);
#endif
#ifdef FLAT
    depthPlane = plane.xyz;
#endif
    baseColor = color;
    ghostTint = tint;
    alphaRule = style.xy;
    gl_Position = toClip * vec4(seenPosition, 1.0);
    gl_Position.xy += style.zw * gl_Position.w;
}
