// Shows one part of the velocity buffer; see BufferPart in Picture.h.
uniform sampler2D toOpen;
uniform sampler2D toClose;
uniform int part;
uniform vec4 depthScale; // The scene's middle depth and half its range, units a pixel, and 1 if orthographic.

out vec4 fragment;

void main()
{
    vec4 opening = texelFetch(toOpen, ivec2(gl_FragCoord.xy), 0);
    vec4 closing = texelFetch(toClose, ivec2(gl_FragCoord.xy), 0);
    float depth = depthScale.w > 0.0 ? -opening.z : 1.0 / opening.z;
    vec3 shown;
    if (part == 0) {
        // Hue is direction, red to the right; it is half way from grey to pure at a fiftieth of the picture's height.
        vec2 move = (closing.xy - opening.xy) * 50.0 / float(textureSize(toOpen, 0).y);
        vec3 hue = 0.5 + 0.5 * (move / max(length(move), 1e-9)) * mat3x2(1.0, 0.0, -0.5, 0.866, -0.5, -0.866);
        shown = mix(vec3(0.25), hue, length(move) / (length(move) + 1.0));
    } else if (part == 1) {
        float away = (depth - depthScale.x) / depthScale.y;
        shown = vec3(0.55 - 0.45 * away / (0.5 + abs(away)));
    } else {
        vec2 gradient = uintBitsToFloat(floatBitsToUint(vec2(opening.w, closing.w)) << 16);
        vec2 slope = gradient / depthScale.z * (depthScale.w > 0.0 ? 1.0 : depth);
        shown = 0.5 + 0.5 * normalize(vec3(-slope, 1.0));
    }
    fragment = vec4(opening.z == 0.0 ? vec3(0.0) : shown, 1.0);
}
