#include "core/edit/curves/Spin.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/Setting.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

/// An Euler angle rotates a node about its local axis only if the angles that are applied before it are zero.
bool isOwnAxis(const Document& document, const Clip& clip, NodeId node, int axis)
{
    const PropertyValues& values = document.node(node).values;
    const std::array order = axesOf(values.angleOrder());
    return values.usesEuler() && std::all_of(order.begin(), std::ranges::find(order, axis), [&](int earlier) {
               const Address angle{node, Property::Rotation, earlier};
               return !clip.animates(angle) && fixedValue(document, clip, angle).x() == 0;
           });
}

} // namespace

double spin(Document& document, int clip, NodeId node, int axis, double degreesAFrame)
{
    requireEditable(document, clip, node);
    if (!isOwnAxis(document, *document.clips[clip], node, axis)) {
        constexpr std::array orders{EulerOrder::Xyz, EulerOrder::Yxz, EulerOrder::Zxy};
        setRotationMode(document, node, static_cast<int>(orders.at(axis)));
    }
    const Address angle{node, Property::Rotation, axis};
    const double start = document.clips[clip]->start;
    const double frames = std::max(document.clips[clip]->end - start, 1.0);
    const double turn = document.clips[clip]->cycle ? snapped(degreesAFrame * frames, 360) : degreesAFrame * frames;
    const double first = playedValue(document, *document.clips[clip], angle, start).x();
    if (std::abs(first + turn) > limits::number) {
        throw Error("That is more turning than an angle can hold");
    }
    removeAnimation(document, {clip, start}, {&angle, 1});
    keyChannel(document, clip, {angle}, start, scalarValue(first));
    const std::array keys{Key{start, scalarValue(first), {Interpolation::Linear}},
                          Key{start + frames, scalarValue(first + turn), {Interpolation::Linear}}};
    replaceKeys(document, clip, {angle}, KeyList(CurveKind::Scalar, keys));
    Curve& curve = document.clips[clip].edit().channels.at({angle}).curve;
    curve.before = curve.after = Extrapolation::Linear;
    return turn / frames;
}

} // namespace keyarc
