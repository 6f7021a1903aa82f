#pragma once

#include "core/eval/Evaluator.h"
#include "core/eval/surface/Surface.h"
#include "core/view/Camera.h"

#include <functional>

namespace keyarc {

enum class BlurMethod { Off, Exact, Matrix, Decomposed, Velocity };

/// As the command line spells them.
inline const QStringList blurMethodNames{"off", "exact", "matrix", "decomposed", "velocity"};

struct Blur {
    BlurMethod method = BlurMethod::Off;
    int segments = 1;              ///< Between snapshots, for Matrix and Decomposed.
    bool decomposedCamera = false; ///< With Matrix.
    int samples = 0;               ///< Shutter samples; 0 for as many as the motion needs.

    [[nodiscard]] bool usesSnapshots() const
    {
        return method == BlurMethod::Matrix || method == BlurMethod::Decomposed;
    }
    bool operator==(const Blur&) const = default;
};

/// Gives a view's camera for a pose.
using Lens = std::function<Camera(const Pose&)>;

/// The scene's camera or, without one, a fixed view that frames the scene at the clip's start.
[[nodiscard]] Lens shotLens(const Evaluator& evaluator, const Vec2& size);

/// One frame to be rendered. It owns all that it needs, and so can go to another thread.
struct Shot {
    std::shared_ptr<const Evaluator> evaluator;
    double frame = 0;
    Lens lens;
    AddressValues changes;    ///< Unkeyed changes, which hold while the shutter is open.
    std::vector<bool> wanted; ///< By node index, whether its vertices are needed; empty for all.
};

/// All that is drawn at one time.
struct Instant {
    std::shared_ptr<const Pose> pose; ///< For colours and lights. The surfaces say where things are.
    std::vector<Surface> surfaces;    ///< By node index. One without a mesh still has its transform.
    Camera camera;
};

/// Gives the scene at any time in a frame's shutter, as one blur method approximates it. It needs no OpenGL and serves
/// both the renderer and errorOf(), so the error report measures what is drawn.
class Exposure {
public:
    Exposure(Shot shot, const Blur& blur);

    [[nodiscard]] const Blur& blur() const { return m_blur; }
    /// The unblurred scene at the frame itself.
    [[nodiscard]] const Instant& sharp() const { return m_sharp; }
    /// False where there is nothing to blur.
    [[nodiscard]] bool isOpen() const { return m_blur.method != BlurMethod::Off && m_shutter.end > m_shutter.start; }
    /// `share` runs from 0 as the shutter opens to 1 as it closes. For Velocity, this is the exact scene.
    [[nodiscard]] Instant at(double share) const;
    /// The exact scene at `share`, with each mesh's vertices in the same order as in `like`.
    [[nodiscard]] Instant matching(const Instant& like, double share) const;

private:
    [[nodiscard]] Instant instantAt(double time, const Instant* like) const;
    [[nodiscard]] Instant between(const Instant& from, const Instant& to, double t) const;
    /// Holds nodes that have motion blur turned off at their screen positions of the frame itself.
    void holdUnblurred(Instant& instant) const;

    Shot m_shot;
    Blur m_blur;
    Instant m_sharp;
    FrameRange m_shutter;
    std::vector<Instant> m_snapshots;
};

} // namespace keyarc
