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

    /// Quick, with four samples a pixel. The picture is the size of its camera.
    [[nodiscard]] QImage draft(const Picture& picture, bool multisampled = true);
    /// Sixteen samples a pixel, averaged in linear light.
    [[nodiscard]] QImage render(const Picture& picture);

private:
    class Engine;
    std::unique_ptr<Engine> m_engine;
};

/// The picture that `keyarc render` gives: through the scene's camera or, without one, of all that the clip starts
/// with.
[[nodiscard]] Picture shotOf(const Plan& plan, const Pose& pose, const Vec2& size);

} // namespace keyarc
