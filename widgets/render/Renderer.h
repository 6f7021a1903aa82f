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

    /// Draws at the size of the picture's camera, with four samples a pixel if `multisampled`, or else one. `coarse`
    /// draws large meshes with fewer triangles.
    [[nodiscard]] QImage draw(const Picture& picture, bool multisampled = true, bool coarse = false);

    /// Draws the picture and its velocity buffer, for smear() and showBuffer(). Picture::surfaces must be filled in.
    /// Returns a serial number, which loaded() gives until another picture is loaded.
    int load(const Picture& picture, const ShutterEnds& ends);
    [[nodiscard]] int loaded() const { return m_loaded; }
    /// Applies velocity blur, with eight taps, to these rows of the loaded picture. `timeOffset`, 0 to 1, shifts each
    /// tap within its slice of the shutter.
    [[nodiscard]] QImage smear(const Picture& picture, int firstRow, int rows, double timeOffset);
    [[nodiscard]] QImage showBuffer(const Picture& picture, BufferPart part);

private:
    struct Engine;
    std::unique_ptr<Engine> m_engine;
    int m_loaded = 0;
};

} // namespace keyarc
