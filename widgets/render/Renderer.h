#pragma once

#include "widgets/render/Picture.h"

#include <QImage>

namespace keyarc {

/// Draws off screen with Qt3D, and returns when the picture is done.
class Renderer {
public:
    /// Call before making the application object.
    static void prepareProcess();

    /// Throws Error if there is no OpenGL 3.3.
    Renderer();
    ~Renderer();

    /// With four samples a pixel, or one. The picture is the size of its camera. A coarse one draws large meshes with
    /// fewer triangles.
    [[nodiscard]] QImage draw(const Picture& picture, bool multisampled = true, bool coarse = false);

    /// Draws a picture that has its surfaces, and its velocity buffer, for the two functions below. Returns a number
    /// that loaded() gives until another is loaded.
    int load(const Picture& picture, const ShutterEnds& ends);
    [[nodiscard]] int loaded() const { return m_loaded; }
    /// These rows of it, smeared with eight taps. `timeOffset`, 0 to 1, moves the taps within their slices of time.
    [[nodiscard]] QImage smear(const Picture& picture, int firstRow, int rows, double timeOffset);
    [[nodiscard]] QImage showBuffer(const Picture& picture, BufferPart part);

private:
    struct Engine;
    std::unique_ptr<Engine> m_engine;
    int m_loaded = 0;
};

} // namespace keyarc
