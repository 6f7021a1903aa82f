#pragma once

#include "core/geometry/Rotation.h"
#include "core/io/fbx/Curves.h"

/// The takes of an FBX, in its own terms: layers of curves on the properties of objects.
namespace keyarc::fbx {

using PropertyOf = std::pair<const Object*, Text>;

/// What one layer gives one property, for each of up to three components.
struct CurveNode {
    std::array<KeyedCurve, 3> curves;
    Vec3 values = Vec3::Zero(); ///< Of the components that have no curve.

    [[nodiscard]] Vec3 at(double frame) const;
};

enum class BlendMode { Add, Override, Mix };

struct AnimationLayer {
    Text name;
    BlendMode mode = BlendMode::Override;
    bool muted = false;
    bool composesRotation = false; ///< It blends rotations as a whole, and not angle by angle.
    bool multipliesScale = false;
    CurveNode weight{{}, Vec3::Constant(100)}; ///< A percentage.
    std::map<PropertyOf, CurveNode> nodes;
};

struct AnimationStack {
    Text name;
    const Object* object = nullptr; ///< Null before version 7000.
    std::int64_t start = 0;         ///< In ticks.
    double frames = 0;              ///< Its length.
    std::vector<AnimationLayer> layers;
};

/// One property in one take, through all the layers.
class Layered {
public:
    struct Step {
        int index; ///< Of the layer in its stack.
        const AnimationLayer* layer;
        const CurveNode* node;
    };

    explicit Layered(const PropertyOf& property);
    /// Layers are added from the lowest up.
    void add(const Step& step);

    /// What the layers above add to. Null for the property's own value.
    [[nodiscard]] const CurveNode* base() const { return m_base; }
    [[nodiscard]] const std::vector<Step>& above() const { return m_above; }
    /// Whether, over a take of this length, each component is its base plus its layers times their weights.
    [[nodiscard]] bool isSum(double frames) const;
    /// Whether the component can differ from frame to frame, or layers change it.
    [[nodiscard]] bool varies(int component) const;
    [[nodiscard]] Vec3 at(double frame) const;
    /// Appends the frames on which it may have a corner or a jump, in a take of this length.
    void addBreaks(double frames, std::vector<double>& breaks) const;

private:
    [[nodiscard]] bool composes(const AnimationLayer& layer) const;

    PropertyOf m_property;
    const CurveNode* m_base = nullptr;
    std::vector<Step> m_above;
};

/// The value of a property that nothing keys.
[[nodiscard]] Vec3 stillValue(const PropertyOf& property);
[[nodiscard]] EulerOrder rotationOrderOf(const Object& model);
/// Whether the model's rotation order, pre-rotation and post-rotation apply.
[[nodiscard]] bool hasRotationSpace(const Object& model);

/// Throws Error.
[[nodiscard]] std::vector<AnimationStack> readStacks(const File& file);

} // namespace keyarc::fbx
