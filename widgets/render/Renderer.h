#pragma once

#include "widgets/render/Picture.h"

#include <QImage>

namespace keyarc {

/// Draws off screen, with Qt3D or, for a 2D scene, with Cairo, and returns when the picture is done. A plain widget
/// then paints the image, so docks can float, tests can send mouse events, an idle window draws nothing, and the
/// viewport and `keyarc render` share one code path. Qt3D is deprecated, so this header hides it from the rest of the
/// program, and names none of its types.
class Renderer {
public:
    /// Call before making the application object.
    static void prepareProcess();

    /// Throws Error if there is no OpenGL 3.3.
    Renderer();
    ~Renderer();

    /// Does the next part of some drawing, in about that many milliseconds, which may be infinite. Gives the result
    /// once there is one. It starts again if something else was drawn whole meanwhile, and waits its turn after other
    /// steps. The renderer, and all that the Picture refers to, must outlive it.
    using Steps = std::function<std::optional<QImage>(double milliseconds)>;

    /// Draws at the size of the picture's camera, with four samples a pixel if `multisampled`, or else one. The image
    /// is of Picture::wanted().
    [[nodiscard]] QImage draw(const Picture& picture, bool multisampled = true);
    [[nodiscard]] Steps drawInSteps(const Picture& picture, bool multisampled = true);
    /// About how long this many triangles take, going by the steps that were drawn so far.
    [[nodiscard]] double millisecondsFor(double triangles) const;

    /// Draws the picture and its velocity buffer, for smear() and showBuffer(), and gives a null image.
    /// Picture::surfaces must be filled in.
    [[nodiscard]] Steps load(const Picture& picture, const ShutterEnds& ends);
    /// A serial number, which changes when the loading of a picture begins.
    [[nodiscard]] int loaded() const;
    /// Applies velocity blur, with eight taps, to these rows of the loaded picture. `timeOffset`, 0 to 1, shifts each
    /// tap within its slice of the shutter.
    [[nodiscard]] QImage smear(const Picture& picture, int firstRow, int rows, double timeOffset);
    [[nodiscard]] QImage showBuffer(const Picture& picture, BufferPart part);

private:
    struct Engine;
    class Job;
    std::unique_ptr<Engine> m_engine;
};

} // namespace keyarc
