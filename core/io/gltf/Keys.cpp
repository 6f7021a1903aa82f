#include "core/io/gltf/Keys.h"

#include "core/base/Error.h"
#include "core/curve/Curve.h"
#include "core/curve/Segment.h"

namespace keyarc::gltf {
namespace {

template <CurveKind Kind>
KeyList cubicKeys(const SamplerInput& clock, const SamplerOutput& output, double fps)
{
    constexpr bool rotation = Kind == CurveKind::Rotation;
    constexpr int width = widthOf(Kind);
    using Components = Eigen::Matrix<double, width, 1>;
    const auto column = [&](Eigen::Index at) { return Components(output.col(at).head<width>()); };
    const auto& frames = clock.frames;
    const auto last = std::ssize(frames) - 1;
    Eigen::Matrix<double, width, Eigen::Dynamic> values(width, last + 1);
    Eigen::Matrix<double, 1 + width, Eigen::Dynamic> handles(1 + width, 2 * (last + 1));
    std::vector<KeyShape> shapes{{rotation ? Interpolation::Hermite : Interpolation::Spline, Tangent::Free}};
    for (Eigen::Index index = 0; index <= last; ++index) {
        const Components value = column(3 * index + 1);
        if (rotation && value.squaredNorm() < 1e-18) {
            throw Error("a rotation key is all zeros");
        }
        const auto setHandle = [&](Side side, const Components& perSecond, double length) {
            auto handle = handles.col(2 * index + int(side));
            handle[0] = length;
            if constexpr (rotation) {
                handle.template tail<width>() = hermiteHandle(value, perSecond * (length / fps));
            } else {
                handle[1] = perSecond[0] * (length / fps);
            }
        };
        const double before = index > 0 ? frames[index] - frames[index - 1] : 0;
        const double after = index < last ? frames[index + 1] - frames[index] : before;
        // The outer tangents of the end keys have no effect, and exporters leave them at zero.
        const Components in = column(index > 0 ? 3 * index : 2);
        const Components out = column(index < last ? 3 * index + 2 : 3 * index);
        values.col(index) = value;
        setHandle(Side::In, in, -(index > 0 ? before : after) / 3);
        setHandle(Side::Out, out, after / 3);
        if ((in - out).squaredNorm() > 1e-8 * in.squaredNorm()) {
            shapes.resize(frames.size(), KeyShape(shapes.front()));
            shapes[index].broken = true;
        }
    }
    return {Kind, clock.times, std::span(values.data(), values.size()), shapes,
            std::span(handles.data(), handles.size())};
}

} // namespace

KeyList keysOf(CurveKind kind, const SamplerInput& clock, const SamplerOutput& output, Interpolation interpolation,
               double fps)
{
    if (interpolation == Interpolation::Hermite) {
        return (kind == CurveKind::Rotation ? cubicKeys<CurveKind::Rotation>
                                            : cubicKeys<CurveKind::Scalar>)(clock, output, fps);
    }
    const KeyShape shape{interpolation};
    const Eigen::MatrixXd values = output;
    return {kind, clock.times, std::span(values.data(), values.size()), {&shape, 1}};
}

} // namespace keyarc::gltf
