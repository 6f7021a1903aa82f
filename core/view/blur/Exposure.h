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
    int samples = 0;               ///< Times in the shutter; 0 for as many as the motion needs.

    [[nodiscard]] bool usesSnapshots() const
    {
        return method == BlurMethod::Matrix || method == BlurMethod::Decomposed;
    }
    bool operator==(const Blur&) const = default;
};

/// The camera that a view has in a pose.
using Lens = std::function<Camera(const Pose&)>;

/// The scene's camera or, without one, a view of all that the clip starts with.
[[nodiscard]] Lens shotLens(const Evaluator& evaluator, const Vec2& size);

/// One frame to be photographed. It owns all that it needs, and so can go to another thread.
struct Shot {
    std::shared_ptr<const Evaluator> evaluator;
    double frame = 0;
    Lens lens;
    AddressValues changes;    ///< Unkeyed ones, which hold while the shutter is open.
    std::vector<bool> wanted; ///< By node, those whose vertices are needed; empty for all.
};

/// All that is drawn at one time.
struct Instant {
    std::shared_ptr<const Pose> pose; ///< For colours and lights. The surfaces say where things are.
    std::vector<Surface> surfaces;    ///< By node. One without a mesh still has its place.
    Camera camera;
};

/// A frame's open shutter, as one method of blurring sees it.
class Exposure {
public:
    Exposure(Shot shot, const Blur& blur);

    [[nodiscard]] const Blur& blur() const { return m_blur; }
    /// The frame itself.
    [[nodiscard]] const Instant& sharp() const { return m_sharp; }
    /// False where there is nothing to blur.
    [[nodiscard]] bool isOpen() const { return m_blur.method != BlurMethod::Off && m_shutter.end > m_shutter.start; }
    /// `share` runs from 0 as the shutter opens to 1 as it closes. For Velocity, this is the truth.
    [[nodiscard]] Instant at(double share) const;
    /// The truth, with each mesh's vertices in the order that `like` has them.
    [[nodiscard]] Instant matching(const Instant& like, double share) const;

private:
    [[nodiscard]] Instant instantAt(double time, const Instant* like) const;
    [[nodiscard]] Instant between(const Instant& from, const Instant& to, double t) const;
    /// Puts what is not blurred where the picture has it at the frame.
    void holdUnblurred(Instant& instant) const;

    Shot m_shot;
    Blur m_blur;
    Instant m_sharp;
    FrameRange m_shutter;
    std::vector<Instant> m_snapshots;
};

} // namespace keyarc
