#include "core/base/Limits.h"
#include "core/scene/Net.h"

namespace keyarc {
namespace {

using Values = const PropertyValues&;

bool usesQuaternion(NodeType, Values values)
{
    return values.usesQuaternion();
}

bool usesAxisAngle(NodeType, Values values)
{
    return values.choice<int>(Property::RotationMode) == axisAngleMode;
}

bool hasGeometry(NodeType type, Values)
{
    return type == NodeType::Mesh || infoOf(type).geometry != nullptr;
}

template <NodeType Wanted>
bool is(NodeType type, Values)
{
    return type == Wanted;
}

template <NodeType Wanted, Property Setting, auto Choice>
bool isWith(NodeType type, Values values)
{
    return type == Wanted && values.choice<decltype(Choice)>(Setting) == Choice;
}

template <Property Link>
bool names(NodeType, Values values)
{
    return values.flag(Link);
}

bool isJointed(NodeType type, Values values)
{
    const Vec3 span = values.vector(Property::LimitMax) - values.vector(Property::LimitMin);
    return type == NodeType::Joint || span.minCoeff() < 360 || values.flag(Property::Stiffness)
        || values.flag(Property::Pinned);
}

bool faces(NodeType, Values values)
{
    return values.flag(Property::Orient) || values.flag(Property::Aim);
}

bool facesAlong(NodeType, Values values)
{
    return values.flag(Property::Orient) && !values.flag(Property::Aim);
}

bool banks(NodeType type, Values values)
{
    return facesAlong(type, values) && values.flag(Property::Bank);
}

bool hasBox(NodeType type, Values values)
{
    return type == NodeType::Lattice || (hasGeometry(type, values) && type != NodeType::Outline);
}

bool canSquash(NodeType type, Values)
{
    return type != NodeType::Camera && type != NodeType::Light && type != NodeType::Path && type != NodeType::Lattice;
}

bool isLine(NodeType type, Values)
{
    return hasPoints(type);
}

bool passesItsPoints(NodeType type, Values values)
{
    return hasPoints(type) && !values.flag(Property::OutlineBasis);
}

bool isNet(NodeType type, Values)
{
    return hasNet(type);
}

template <NetBasis Basis>
bool blendsBy(NodeType type, Values values)
{
    return hasNet(type) && netOf(type, values).basis == Basis;
}

bool waves(NodeType type, Values values)
{
    return hasNet(type) && !values.vector(Property::WaveHeight).isZero(0);
}

bool sways(NodeType type, Values values)
{
    return waves(type, values) || values.flag(Property::Spring);
}

std::vector<PropertyInfo> makeTable()
{
    using P = Property;
    using T = ValueType;
    const QStringList orders{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
    const QStringList axes{"+x", "+y", "+z", "-x", "-y", "-z"};
    // clang-format off
    return {
        {.id = P::Position, .name = "position", .label = "Position", .group = "Transform",
         .help = "Offset from the parent", .type = T::Vector, .defaults = {0, 0, 0}},
        {.id = P::Rotation, .name = "rotation", .label = "Rotation", .group = "Transform",
         .help = "Euler angles; whole turns are kept", .type = T::Vector, .defaults = {0, 0, 0}, .unit = "°", .step = 0.5,
         .applies = [](NodeType, Values values) { return values.usesEuler(); }},
        {.id = P::Orientation, .name = "orientation", .label = "Orientation", .group = "Transform",
         .help = "A quaternion, shown as angles", .type = T::Quaternion, .defaults = {0, 0, 0, 1}, .unit = "°", .step = 0.5,
         .applies = usesQuaternion},
        {.id = P::Axis, .name = "axis", .label = "Axis", .group = "Transform",
         .help = "The direction about which the node turns; its length does not matter", .type = T::Vector,
         .defaults = {0, 0, 1}, .applies = usesAxisAngle},
        {.id = P::Angle, .name = "angle", .label = "Angle", .group = "Transform",
         .help = "About the axis; whole turns are kept", .defaults = {0}, .unit = "°", .step = 0.5, .applies = usesAxisAngle},
        {.id = P::Scale, .name = "scale", .label = "Scale", .group = "Transform",
         .help = "Scales the node and its children", .type = T::Vector, .defaults = {1, 1, 1}},
        {.id = P::RotationMode, .name = "rotationMode", .label = "Rotate as", .group = "Transform",
         .help = "The order in which the angles turn, a quaternion, or an axis and angle. Changing it keeps the motion",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = orders + QStringList{"quaternion", "axis-angle"}},
        {.id = P::AngleOrder, .name = "angleOrder", .label = "Shown as", .group = "Transform",
         .help = "The order of the angles in which the quaternion is shown and typed",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = orders, .applies = usesQuaternion},
        {.id = P::Rest, .name = "rest", .label = "Rest", .type = T::Matrix,
         .defaults = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, .keyable = false},
        {.id = P::Size, .name = "size", .label = "Size", .group = "Shape",
         .help = "Scales the node's own geometry, not its children", .type = T::Vector, .defaults = {1, 1, 1},
         .applies = hasBox},
        {.id = P::Pivot, .name = "pivot", .label = "Pivot", .group = "Shape",
         .help = "The point of the geometry that sits at the node's origin", .type = T::Vector, .defaults = {0, 0, 0},
         .applies = hasBox},
        {.id = P::Detail, .name = "detail", .label = "Detail", .group = "Shape",
         .help = "How finely the surface is divided in order to bend", .type = T::Choice, .defaults = {1}, .keyable = false,
         .choices = {"coarse", "medium", "fine", "finest"}, .applies = is<NodeType::Patch>},
        {.id = P::Squash, .name = "squash.amount", .label = "Squash", .group = "Squash and stretch",
         .help = "Its length along the axis: below 1 squashes and above 1 stretches. Volume, or area in 2D, is kept",
         .defaults = {1}, .minimum = 0.01, .maximum = 100, .unit = "×", .step = 0.005, .applies = canSquash},
        {.id = P::SquashAxis, .name = "squash.axis", .label = "Along", .group = "Squash and stretch",
         .help = "One of the node's own axes, the world's Y, or the direction in which it moves", .type = T::Choice,
         .defaults = {1}, .choices = {"x", "y", "z", "upright", "travel"}, .applies = canSquash},
        {.id = P::Color, .name = "color", .label = "Colour", .group = "Appearance",
         .help = "Red, green and blue; tints a picture or an imported material", .type = T::Color,
         .defaults = {0.7, 0.7, 0.7}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = [](NodeType type, Values values) { return hasGeometry(type, values) || type == NodeType::Light; }},
        {.id = P::Opacity, .name = "opacity", .label = "Opacity", .group = "Appearance",
         .help = "Fades the node and its children", .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005},
        {.id = P::Visible, .name = "visible", .label = "Visible", .group = "Appearance",
         .help = "Whether the node and its children are drawn and rendered", .type = T::Flag, .defaults = {1}},
        {.id = P::Order, .name = "order", .label = "Stacking", .group = "Appearance",
         .help = "Among flat shapes in one plane, the highest is on top", .type = T::Integer, .defaults = {0},
         .minimum = -1e6, .maximum = 1e6, .step = 0.1, .applies = [](NodeType type, Values) { return infoOf(type).flat; }},
        {.id = P::Weights, .name = "weights", .label = "Weight", .group = "Shape keys",
         .help = "How much of the shape is applied", .type = T::List, .defaults = {0}, .step = 0.005,
         .applies = hasGeometry},
        {.id = P::Projection, .name = "projection", .label = "Projection", .group = "Camera",
         .help = "Whether distant things look smaller", .type = T::Choice, .defaults = {0},
         .choices = {"perspective", "orthographic"}, .applies = is<NodeType::Camera>},
        {.id = P::FocalLength, .name = "focalLength", .label = "Focal length", .group = "Camera",
         .help = "On a film 24 mm tall", .defaults = {35}, .minimum = 0.1, .maximum = 1e5, .unit = " mm", .step = 0.2,
         .applies = isWith<NodeType::Camera, P::Projection, Projection::Perspective>},
        {.id = P::Height, .name = "height", .label = "Height", .group = "Camera",
         .help = "Units seen from the bottom of the picture to the top", .defaults = {10}, .minimum = 1e-6, .step = 0.05,
         .applies = isWith<NodeType::Camera, P::Projection, Projection::Orthographic>},
        {.id = P::Near, .name = "near", .label = "Near", .group = "Camera", .help = "Nothing nearer is drawn",
         .defaults = {0.1}, .minimum = 1e-6, .applies = is<NodeType::Camera>},
        {.id = P::Far, .name = "far", .label = "Far", .group = "Camera", .help = "Nothing farther is drawn",
         .defaults = {10000}, .minimum = 1e-6, .step = 1, .applies = is<NodeType::Camera>},
        {.id = P::LightType, .name = "light", .label = "Type", .group = "Light",
         .help = "A sun and a spot shine down the node's −Z", .type = T::Choice, .defaults = {0},
         .choices = {"sun", "point", "spot"}, .applies = is<NodeType::Light>},
        {.id = P::Intensity, .name = "intensity", .label = "Intensity", .group = "Light",
         .help = "At 1, a surface facing a sun, or one unit from a lamp, shows its full colour", .defaults = {1},
         .minimum = 0, .step = 0.02, .applies = is<NodeType::Light>},
        {.id = P::SpotAngle, .name = "spotAngle", .label = "Cone", .group = "Light", .help = "The full width of the beam",
         .defaults = {45}, .minimum = 1, .maximum = 179, .unit = "°", .step = 0.5,
         .applies = isWith<NodeType::Light, P::LightType, LightType::Spot>},
        {.id = P::Closed, .name = "closed", .label = "Closed", .group = "Path", .help = "Join the last point to the first",
         .type = T::Flag, .defaults = {0}, .keyable = false, .applies = isLine},
        {.id = P::Alpha, .name = "alpha", .label = "Spacing", .group = "Path",
         .help = "0 is uniform, 0.5 centripetal, which never loops between points, and 1 chordal", .defaults = {0.5},
         .minimum = 0, .maximum = 1, .step = 0.005, .keyable = false, .applies = passesItsPoints},
        {.id = P::Points, .name = "points", .label = "Point", .group = "Path", .help = "In the path's own space",
         .type = T::Vectors, .defaults = {0}, .applies = isLine},
        {.id = P::PointTcb, .name = "tcb", .label = "TCB", .group = "Path",
         .help = "Tension, continuity and bias, which shape the point unless its handles are free", .type = T::Vectors,
         .defaults = {0}, .minimum = -1, .maximum = 1, .keyable = false, .applies = passesItsPoints},
        {.id = P::PointKinds, .name = "handles", .label = "Handles", .type = T::List, .defaults = {0}, .minimum = 0,
         .maximum = 2, .keyable = false},
        {.id = P::HandlesIn, .name = "in", .label = "In handle", .type = T::Vectors, .defaults = {0}},
        {.id = P::HandlesOut, .name = "out", .label = "Out handle", .type = T::Vectors, .defaults = {0}},
        {.id = P::RoutePath, .name = "route.path", .label = "Path", .group = "Route",
         .help = "With none, the route is that of the node's own position keys", .type = T::Node, .defaults = {noNode},
         .keyable = false},
        {.id = P::Progress, .name = "route.progress", .label = "Progress", .group = "Route",
         .help = "The share of the route's length that has been travelled", .defaults = {0}, .step = 0.002,
         .applies = names<P::RoutePath>},
        {.id = P::Orient, .name = "route.orient", .label = "Orient", .group = "Route",
         .help = "Face along the route. Level stays upright, Transport twists least and never flips, Frenet turns "
                 "its top to the inside of each bend, and Normal is for 2D",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"none", "level", "transport", "frenet", "normal"}},
        {.id = P::Aim, .name = "route.aim", .label = "Aim at", .group = "Route", .help = "Face this node instead",
         .type = T::Node, .defaults = {noNode}, .keyable = false},
        {.id = P::Forward, .name = "route.forward", .label = "Forward", .group = "Route",
         .help = "The node's own axis that leads", .type = T::Choice, .defaults = {5}, .keyable = false, .choices = axes,
         .applies = faces},
        {.id = P::Up, .name = "route.up", .label = "Up", .group = "Route", .help = "The node's own axis that is its top",
         .type = T::Choice, .defaults = {1}, .keyable = false, .choices = axes, .applies = faces},
        {.id = P::WorldUp, .name = "route.worldUp", .label = "World up", .group = "Route",
         .help = "The direction to which its top is levelled", .type = T::Choice, .defaults = {1}, .keyable = false,
         .choices = axes, .applies = faces},
        {.id = P::UpFrom, .name = "route.upFrom", .label = "Top toward", .group = "Route",
         .help = "Turn its top to this node or, on a second path, to the place at the same progress", .type = T::Node,
         .defaults = {noNode}, .keyable = false, .applies = faces},
        {.id = P::LookAhead, .name = "route.lookAhead", .label = "Look ahead", .group = "Route",
         .help = "Face the place this far along the route", .defaults = {0}, .minimum = 0, .unit = " units",
         .applies = facesAlong},
        {.id = P::Roll, .name = "route.roll", .label = "Roll", .group = "Route", .help = "Clockwise, seen from behind",
         .defaults = {0}, .unit = "°", .step = 0.5, .applies = faces},
        {.id = P::Bank, .name = "route.bank", .label = "Bank", .group = "Route",
         .help = "At 1 it leans into turns as an aircraft does, taking a unit as a metre", .defaults = {0},
         .applies = facesAlong},
        {.id = P::BankSmoothing, .name = "route.bankSmoothing", .label = "Smoothing", .group = "Route",
         .help = "The bank is averaged over this many frames each way", .defaults = {0}, .minimum = 0, .maximum = 1000,
         .unit = " frames", .step = 0.1, .applies = banks},
        {.id = P::BankLimit, .name = "route.bankLimit", .label = "Limit", .group = "Route", .help = "The steepest bank",
         .defaults = {180}, .minimum = 0, .maximum = 180, .unit = "°", .step = 0.5, .applies = banks},
        {.id = P::IkTarget, .name = "ik.target", .label = "IK target", .group = "IK",
         .help = "The node that this one's origin reaches for", .type = T::Node, .defaults = {noNode}, .keyable = false,
         .applies = names<P::IkTarget>},
        {.id = P::IkPole, .name = "ik.pole", .label = "Pole", .group = "IK", .help = "The chain bends toward this node",
         .type = T::Node, .defaults = {noNode}, .keyable = false, .applies = names<P::IkTarget>},
        {.id = P::IkChain, .name = "ik.chain", .label = "Bones", .group = "IK", .help = "How many of the nodes above it turn",
         .type = T::Integer, .defaults = {2}, .minimum = 1, .maximum = limits::chainBones, .step = 0.05, .keyable = false,
         .applies = names<P::IkTarget>},
        {.id = P::IkBlend, .name = "ik.blend", .label = "IK blend", .group = "IK",
         .help = "0 is the keyed pose (FK), and 1 reaches the target", .defaults = {1}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = names<P::IkTarget>},
        {.id = P::IkRotation, .name = "ik.rotation", .label = "Hold rotation", .group = "IK",
         .help = "At 1 it turns as the target does", .defaults = {0}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = names<P::IkTarget>},
        {.id = P::IkSoft, .name = "ik.soft", .label = "Soft reach", .group = "IK",
         .help = "The last share of the reach, over which the limb eases into straightness instead of popping",
         .defaults = {0}, .minimum = 0, .maximum = 0.5, .step = 0.001, .applies = names<P::IkTarget>},
        {.id = P::IkStretch, .name = "ik.stretch", .label = "Stretch", .group = "IK",
         .help = "At 1 the bones grow until they reach the target", .defaults = {0}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = names<P::IkTarget>},
        {.id = P::IkOffset, .name = "ik.offset", .label = "Tip offset", .group = "IK",
         .help = "The turn from the target's axes to this node's", .type = T::Vector, .defaults = {0, 0, 0}, .unit = "°",
         .step = 0.5, .keyable = false, .applies = names<P::IkTarget>},
        {.id = P::IkBend, .name = "ik.bend", .label = "Bend toward", .group = "IK",
         .help = "Where the knee or elbow points, in the axes of the chain's first joint. Zero leaves it to the keyed pose",
         .type = T::Vector, .defaults = {0, 0, 0}, .applies = names<P::IkTarget>},
        {.id = P::AimTarget, .name = "aim.target", .label = "Aim target", .group = "Constraints",
         .help = "Turn from the keyed pose to face this node", .type = T::Node, .defaults = {noNode}, .keyable = false,
         .applies = names<P::AimTarget>},
        {.id = P::AimWeight, .name = "aim.weight", .label = "Aim weight", .group = "Constraints",
         .help = "0 is the keyed pose", .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = names<P::AimTarget>},
        {.id = P::AimForward, .name = "aim.forward", .label = "Aim axis", .group = "Constraints",
         .help = "The direction in the node's own axes that faces the target", .type = T::Vector, .defaults = {0, 0, -1},
         .keyable = false, .applies = names<P::AimTarget>},
        {.id = P::AimUp, .name = "aim.up", .label = "Top axis", .group = "Constraints",
         .help = "The direction in the node's own axes that is its top", .type = T::Vector, .defaults = {0, 1, 0},
         .keyable = false, .applies = names<P::AimTarget>},
        {.id = P::AimUpVector, .name = "aim.upVector", .label = "Up vector", .group = "Constraints",
         .help = "The direction in the world to which its top is levelled. Zero keeps the keyed roll", .type = T::Vector,
         .defaults = {0, 1, 0}, .applies = names<P::AimTarget>},
        {.id = P::AimLimit, .name = "aim.limit", .label = "Aim limit", .group = "Constraints",
         .help = "The farthest that it turns from where its keys face", .defaults = {180}, .minimum = 0, .maximum = 180,
         .unit = "°", .step = 0.5, .applies = names<P::AimTarget>},
        {.id = P::PositionSource, .name = "copyPosition.target", .label = "Move with", .group = "Constraints",
         .help = "Stand where this node stands", .type = T::Node, .defaults = {noNode}, .keyable = false,
         .applies = names<P::PositionSource>},
        {.id = P::PositionWeight, .name = "copyPosition.weight", .label = "Move weight", .group = "Constraints",
         .help = "0 is the keyed position", .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = names<P::PositionSource>},
        {.id = P::PositionOffset, .name = "copyPosition.offset", .label = "Move offset", .group = "Constraints",
         .help = "From that node, along the world's axes", .type = T::Vector, .defaults = {0, 0, 0},
         .applies = names<P::PositionSource>},
        {.id = P::RotationSource, .name = "copyRotation.target", .label = "Turn with", .group = "Constraints",
         .help = "Turn as this node turns", .type = T::Node, .defaults = {noNode}, .keyable = false,
         .applies = names<P::RotationSource>},
        {.id = P::RotationWeight, .name = "copyRotation.weight", .label = "Turn weight", .group = "Constraints",
         .help = "0 is the keyed rotation", .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005,
         .applies = names<P::RotationSource>},
        {.id = P::RotationOffset, .name = "copyRotation.offset", .label = "Turn offset", .group = "Constraints",
         .help = "The turn from that node's axes to this one's", .type = T::Vector, .defaults = {0, 0, 0}, .unit = "°",
         .step = 0.5, .applies = names<P::RotationSource>},
        {.id = P::Holder, .name = "holder.node", .label = "Parent now", .group = "Constraints",
         .help = "Takes the parent's place from each key on, with no jump. None is the node's own parent", .type = T::Node,
         .defaults = {noNode}, .applies = names<P::Holder>},
        {.id = P::HolderWeight, .name = "holder.weight", .label = "Parent weight", .group = "Constraints",
         .help = "0 follows the node's own parent, as if it had never changed", .defaults = {1}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = names<P::Holder>},
        {.id = P::LimitMin, .name = "limits.min", .label = "Min angle", .group = "Joint",
         .help = "IK keeps the angles above these. Equal limits lock an axis, and a span of 360° frees it", .type = T::Vector,
         .defaults = {-180, -180, -180}, .unit = "°", .step = 0.5, .keyable = false, .applies = isJointed},
        {.id = P::LimitMax, .name = "limits.max", .label = "Max angle", .group = "Joint",
         .help = "IK keeps the angles below these", .type = T::Vector, .defaults = {180, 180, 180}, .unit = "°", .step = 0.5,
         .keyable = false, .applies = isJointed},
        {.id = P::Stiffness, .name = "stiffness", .label = "Stiffness", .group = "Joint",
         .help = "A stiff joint leaves more of a reach to the others; at 1, IK does not turn it", .defaults = {0},
         .minimum = 0, .maximum = 1, .step = 0.005, .applies = isJointed},
        {.id = P::Pinned, .name = "pinned", .label = "Pinned", .group = "Joint",
         .help = "It stays where it is while the Pull tool drags another joint", .type = T::Flag, .defaults = {0},
         .keyable = false, .applies = isJointed},
        {.id = P::Pair, .name = "pair", .label = "Pair", .type = T::Node, .defaults = {noNode}, .keyable = false},
        {.id = P::Resolution, .name = "resolution", .label = "Resolution", .group = "Grid",
         .help = "Points along each axis; one along Z makes a 2D grid. Changing it keeps the shape and its keys",
         .type = T::Vector, .defaults = {2, 2, 2}, .minimum = 1, .step = 0.05, .keyable = false,
         .whole = true, .applies = isNet},
        {.id = P::Basis, .name = "basis", .label = "Basis", .group = "Grid",
         .help = "Linear is straight within each cell. A Bézier point moves its whole region, and a B-spline point only "
                 "what is near it",
         .type = T::Choice, .defaults = {2}, .keyable = false, .choices = {"linear", "bezier", "bspline"},
         .applies = is<NodeType::Lattice>},
        {.id = P::PatchBasis, .name = "surface", .label = "Surface", .group = "Grid",
         .help = "A Bézier point moves its whole region, and a B-spline point only what is near it. NURBS has its own "
                 "degrees and knots",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"bezier", "bspline", "nurbs"},
         .applies = is<NodeType::Patch>},
        {.id = P::Regions, .name = "regions", .label = "Regions", .group = "Grid",
         .help = "Bézier regions along each axis, which share their boundary points", .type = T::Vector,
         .defaults = {1, 1, 1}, .minimum = 1, .maximum = 1e6, .step = 0.05, .keyable = false, .whole = true,
         .applies = blendsBy<NetBasis::Bezier>},
        {.id = P::SmoothJoins, .name = "smoothJoins", .label = "Smooth joins", .group = "Grid",
         .help = "Keep each shared point half-way between its neighbours, so that no crease shows between regions",
         .type = T::Flag, .defaults = {0}, .keyable = false, .applies = blendsBy<NetBasis::Bezier>},
        {.id = P::DegreeU, .name = "degreeU", .label = "Degree U", .group = "Grid",
         .help = "Along X: 1 is straight, 2 can be a circle, and 3 is cubic", .type = T::Integer, .defaults = {3},
         .minimum = 1, .maximum = 9, .step = 0.05, .keyable = false, .applies = blendsBy<NetBasis::Nurbs>},
        {.id = P::DegreeV, .name = "degreeV", .label = "Degree V", .group = "Grid", .help = "Along Y", .type = T::Integer,
         .defaults = {3}, .minimum = 1, .maximum = 9, .step = 0.05, .keyable = false, .applies = blendsBy<NetBasis::Nurbs>},
        {.id = P::Shear, .name = "shear", .label = "Shear", .group = "Grid",
         .help = "Leans the box's Y toward X, its Z toward X, and its Z toward Y", .type = T::Vector, .defaults = {0, 0, 0},
         .step = 0.005, .applies = is<NodeType::Lattice>},
        {.id = P::Influence, .name = "influence", .label = "Influence", .group = "Grid",
         .help = "How much of the lattice's shape is applied", .defaults = {1}, .step = 0.005,
         .applies = is<NodeType::Lattice>},
        {.id = P::Falloff, .name = "falloff", .label = "Falloff", .group = "Grid",
         .help = "Outside the box, the effect fades over this many of its lengths. Below zero it never fades",
         .defaults = {-0.001}, .minimum = -0.001, .step = 0.005, .lowestText = "None", .applies = is<NodeType::Lattice>},
        {.id = P::OutlineBasis, .name = "curve", .label = "Curve", .group = "Outline",
         .help = "A Bézier curve passes through its points. A B-spline is drawn toward them, by their weights",
         .type = T::Choice, .defaults = {0}, .keyable = false, .choices = {"bezier", "bspline"},
         .applies = is<NodeType::Outline>},
        {.id = P::Filled, .name = "filled", .label = "Filled", .group = "Outline", .help = "With the node's colour",
         .type = T::Flag, .defaults = {1}, .applies = is<NodeType::Outline>},
        {.id = P::StrokeWidth, .name = "stroke.width", .label = "Stroke width", .group = "Outline", .help = "0 for no stroke",
         .defaults = {0.06}, .minimum = 0, .step = 0.002, .applies = is<NodeType::Outline>},
        {.id = P::StrokeColor, .name = "stroke.color", .label = "Stroke colour", .group = "Outline",
         .help = "Red, green and blue", .type = T::Color, .defaults = {0.95, 0.95, 0.95}, .minimum = 0, .maximum = 1,
         .step = 0.005, .applies = is<NodeType::Outline>},
        {.id = P::Offsets, .name = "offsets", .label = "Point", .group = "Points",
         .help = "From its rest, in lengths of the box", .type = T::Vectors, .defaults = {0}, .step = 0.005,
         .applies = isNet},
        {.id = P::PointWeights, .name = "pointWeights", .label = "Weight", .group = "Points",
         .help = "A heavier point draws the curve nearer", .type = T::List, .defaults = {1}, .minimum = 0.001,
         .maximum = 1000,
         .applies = [](NodeType type, Values values) { return type == NodeType::Patch || values.flag(P::OutlineBasis); }},
        {.id = P::Freedom, .name = "freedom", .label = "Freedom", .group = "Points",
         .help = "How much the wave and the spring move this point", .type = T::List, .defaults = {1}, .minimum = 0,
         .maximum = 1, .step = 0.005, .keyable = false, .applies = sways},
        {.id = P::Anchor, .name = "anchor", .label = "Anchored at", .group = "Wave and spring",
         .help = "The side of the box that stays still", .type = T::Choice, .defaults = {0}, .keyable = false,
         .choices = QStringList{"none"} + axes, .applies = sways},
        {.id = P::WaveHeight, .name = "wave.height", .label = "Wave", .group = "Wave and spring",
         .help = "How far a crest moves a point, in lengths of the box", .type = T::Vector, .defaults = {0, 0, 0},
         .step = 0.002, .applies = isNet},
        {.id = P::WaveAxis, .name = "wave.axis", .label = "Runs along", .group = "Wave and spring",
         .help = "The axis of the box that the crests travel", .type = T::Choice, .defaults = {0}, .keyable = false,
         .choices = {"x", "y", "z"}, .applies = waves},
        {.id = P::WaveLength, .name = "wave.length", .label = "Wavelength", .group = "Wave and spring",
         .help = "In lengths of the box. Below zero, the wave runs the other way", .defaults = {1}, .step = 0.005,
         .applies = waves},
        {.id = P::WavePeriod, .name = "wave.period", .label = "Period", .group = "Wave and spring",
         .help = "From one crest to the next. Key the phase to change the pace", .defaults = {24}, .minimum = 0.01,
         .unit = " frames", .step = 0.1, .keyable = false, .applies = waves},
        {.id = P::WavePhase, .name = "wave.phase", .label = "Phase", .group = "Wave and spring",
         .help = "360° moves the wave on by one crest", .defaults = {0}, .unit = "°", .step = 1, .applies = waves},
        {.id = P::Spring, .name = "spring.amount", .label = "Spring", .group = "Wave and spring",
         .help = "How much the points lag behind the box's own motion, and follow through", .defaults = {0}, .minimum = 0,
         .step = 0.005, .applies = isNet},
        {.id = P::SpringFrequency, .name = "spring.frequency", .label = "Frequency", .group = "Wave and spring",
         .help = "Wobbles a second; higher is stiffer", .defaults = {3}, .minimum = 0.2, .maximum = 30, .unit = " Hz",
         .step = 0.02, .keyable = false, .applies = names<P::Spring>},
        {.id = P::SpringDamping, .name = "spring.damping", .label = "Damping", .group = "Wave and spring",
         .help = "At 1 it settles without a wobble", .defaults = {0.25}, .minimum = 0.02, .maximum = 1, .step = 0.003,
         .keyable = false, .applies = names<P::Spring>},
        {.id = P::SpringLimit, .name = "spring.limit", .label = "Most lag", .group = "Wave and spring",
         .help = "The lag eases toward this many lengths of the box", .defaults = {0.5}, .minimum = 0.001, .step = 0.005,
         .applies = names<P::Spring>},
        {.id = P::KnotsU, .name = "knotsU", .label = "Knot U", .group = "Knots",
         .help = "Where one piece of the surface ends, from 0 to 1. Equal knots allow a crease", .type = T::List,
         .defaults = {0}, .minimum = 1e-6, .maximum = 1 - 1e-6, .step = 0.002, .keyable = false,
         .applies = blendsBy<NetBasis::Nurbs>},
        {.id = P::KnotsV, .name = "knotsV", .label = "Knot V", .group = "Knots", .help = "Likewise along Y", .type = T::List,
         .defaults = {0}, .minimum = 1e-6, .maximum = 1 - 1e-6, .step = 0.002, .keyable = false,
         .applies = blendsBy<NetBasis::Nurbs>},
        {.id = P::TrailKept, .name = "trail.kept", .label = "Always show", .group = "Trail",
         .help = "Show its trail whatever is selected", .type = T::Flag, .defaults = {0}, .keyable = false},
        {.id = P::TrailPoint, .name = "trail.point", .label = "Traced point", .group = "Trail",
         .help = "The point that draws the trail, in the node's own space", .type = T::Vector, .defaults = {0, 0, 0},
         .keyable = false, .applies = [](NodeType, Values values) { return values.number(P::TrailVertex) < 0; }},
        {.id = P::TrailVertex, .name = "trail.vertex", .label = "Traced vertex", .group = "Trail",
         .help = "The vertex that draws the trail, however it is deformed. −1 traces a point instead", .type = T::Integer,
         .defaults = {-1}, .minimum = -1, .maximum = limits::verticesPerMesh, .step = 0.1, .keyable = false,
         .applies = [](NodeType, Values values) { return values.number(P::TrailVertex) >= 0; }},
        {.id = P::Hidden, .name = "hidden", .label = "Hidden", .type = T::Flag, .defaults = {0}, .keyable = false},
        {.id = P::Locked, .name = "locked", .label = "Locked", .type = T::Flag, .defaults = {0}, .keyable = false},

        {.id = P::Space, .name = "space", .label = "Space", .group = "Stage",
         .help = "A 2D scene is seen face-on and its view never rotates", .type = T::Choice, .defaults = {0},
         .keyable = false, .choices = {"3d", "2d"}, .owner = Owner::Scene},
        {.id = P::MirrorAxis, .name = "mirror", .label = "Mirror", .type = T::Choice, .defaults = {0}, .keyable = false,
         .choices = {"auto", "x", "y", "z"}, .owner = Owner::Scene},
        {.id = P::Camera, .name = "camera", .label = "Camera", .group = "Stage",
         .help = "The camera that renders; key it to cut", .type = T::Camera, .defaults = {noNode}, .owner = Owner::Scene},
        {.id = P::Background, .name = "background", .label = "Background", .group = "Stage",
         .help = "The colour behind everything", .type = T::Color, .defaults = {0.2, 0.21, 0.235},
         .minimum = 0, .maximum = 1, .step = 0.005, .owner = Owner::Scene},
        {.id = P::Ambient, .name = "ambient", .label = "Ambient", .group = "Stage",
         .help = "Light that reaches every surface", .defaults = {0.1}, .minimum = 0, .maximum = 1, .step = 0.005,
         .owner = Owner::Scene},
        {.id = P::PictureWidth, .name = "pictureWidth", .label = "Width", .group = "Picture",
         .help = "Of a render", .type = T::Integer, .defaults = {1280}, .minimum = 1, .maximum = limits::pictureSide,
         .unit = " px", .step = 2, .keyable = false, .owner = Owner::Scene},
        {.id = P::PictureHeight, .name = "pictureHeight", .label = "Height", .group = "Picture",
         .help = "Of a render", .type = T::Integer, .defaults = {720}, .minimum = 1, .maximum = limits::pictureSide,
         .unit = " px", .step = 2, .keyable = false, .owner = Owner::Scene},

        {.id = P::LayerWeight, .name = "weight", .label = "Weight", .help = "How much of the layer is added",
         .defaults = {1}, .minimum = 0, .maximum = 1, .step = 0.005, .owner = Owner::Layer},
    };
    // clang-format on
}

} // namespace

std::span<const PropertyInfo> properties()
{
    static const std::vector<PropertyInfo> table = makeTable();
    return table;
}

} // namespace keyarc
