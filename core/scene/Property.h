#pragma once

#include "core/curve/Key.h"
#include "core/scene/NodeType.h"

#include <QStringList>
#include <compare>

namespace keyarc {

/// Identifies a node in a document and in all its later versions. Files use the text Node::fileId instead. Ids are
/// integers in memory so that an Address is three integers, which sort and compare without touching a string.
using NodeId = int;
constexpr NodeId noNode = 0;

/// Each has a row in PropertyTable.cpp. The inspector lists them in this order.
enum class Property {
    Position,
    Rotation,
    Orientation,
    Axis,
    Angle,
    Scale,
    ScaleLocked,
    RotationMode,
    AngleOrder,
    PreRotation,
    PostRotation,
    InheritScale,
    Rest,
    Size,
    Pivot,
    CornerRadius,
    Sides,
    InnerRadius,
    Detail,
    Squash,
    SquashAxis,
    Color,
    Opacity,
    Visible,
    InScene,
    MotionBlur,
    Order,
    Compositing,
    MatteSource,
    MatteKind,
    PicksWhole,
    Hold,
    SlotDrawing,
    TextSize,
    Tracking,
    Leading,
    TextAlign,
    Skinning,
    Weights,
    Projection,
    FocalLength,
    Height,
    Near,
    Far,
    FStop,
    FocusDistance,
    FocusNode,
    LightType,
    Intensity,
    SpotAngle,
    SpotInner,
    LightRange,
    Shadows,
    LightUnit,
    ReferencePlace,
    ReferenceCamera,
    ReferenceStart,
    ReferenceSpeed,
    ReferenceFrame,
    ReferenceMirrored,
    ReferenceSize,
    ReferenceAcross,
    ReferenceUp,
    Closed,
    Alpha,
    Points,
    PointTcb,
    PointKinds,
    PointStarts,
    HandlesIn,
    HandlesOut,
    RoutePath,
    Progress,
    Orient,
    Aim,
    Forward,
    Up,
    WorldUp,
    UpFrom,
    LookAhead,
    Roll,
    Bank,
    BankSmoothing,
    BankLimit,
    BankGravity,
    IkTarget,
    IkPole,
    IkChain,
    IkBlend,
    IkRoll,
    IkPivot,
    IkRotation,
    IkSoft,
    IkStretch,
    IkOffset,
    IkBend,
    IkToe,
    IkHeel,
    AimTarget,
    AimWeight,
    AimForward,
    AimUp,
    AimUpVector,
    AimLimit,
    PositionSource,
    PositionWeight,
    PositionOffset,
    RotationSource,
    RotationWeight,
    RotationOffset,
    ParentSource,
    ParentWeight,
    TwistSource,
    TwistShare,
    Curl,
    CurlShare,
    CurlAxis,
    HumanBone,
    BoneShown,
    LimitMin,
    LimitMax,
    Stiffness,
    Pinned,
    Pair,
    ControlShape,
    ControlSize,
    ControlCentre,
    ControlTurn,
    Resolution,
    Basis,
    PatchBasis,
    Form,
    Regions,
    SmoothJoins,
    DegreeU,
    DegreeV,
    Shear,
    Influence,
    Falloff,
    OutlineBasis,
    EditsPoints,
    Filled,
    FillRule,
    FillOpacity,
    FillGradient,
    FillStart,
    FillEnd,
    FillAspect,
    FillFocus,
    FillStops,
    FillStopColors,
    FillStopOpacities,
    StrokeWidth,
    StrokeColor,
    StrokeOpacity,
    StrokeGradient,
    StrokeStart,
    StrokeEnd,
    StrokeAspect,
    StrokeFocus,
    StrokeStops,
    StrokeStopColors,
    StrokeStopOpacities,
    TrimStart,
    TrimEnd,
    TrimOffset,
    StrokeJoin,
    MiterLimit,
    StrokeCap,
    StrokeBehind,
    Dash,
    DashGap,
    MoreDashes,
    DashOffset,
    Offsets,
    PointWeights,
    Freedom,
    Anchor,
    WaveHeight,
    WaveAxis,
    WaveLength,
    WavePeriod,
    WavePhase,
    Spring,
    SpringFrequency,
    SpringDamping,
    SpringLimit,
    SpringAngle,
    SpringGravity,
    SpringDrag,
    SpringCollides,
    SpringRadius,
    ColliderRadius,
    ColliderStart,
    ColliderEnd,
    Mass,
    MassCentre,
    MassRadius,
    WeightShown,
    SmearLength,
    SmearSpeed,
    SmearAmount,
    Multiples,
    MultiplesOpacity,
    KnotsU,
    KnotsV,
    Custom,
    TrailKept,
    TrailPoint,
    TrailVertex,
    Hidden,
    Renders,
    Locked,
    Space,
    Unit,
    FbxAxes,
    MirrorAxis,
    ClipHold,
    Camera,
    Background,
    Ambient,
    SkyColor,
    GroundColor,
    FloorShadow,
    FloorHeight,
    Gravity,
    Wind,
    ExposureStops,
    ToneMap,
    PictureWidth,
    PictureHeight,
    GuideThirds,
    GuideSafe,
    GuideMask,
    ShutterAngle,
    ShutterCentred,
    ShutterPhase,
    GhostTimes,
    GhostsBefore,
    GhostsAfter,
    GhostStep,
    GhostWrap,
    GhostStyle,
    GhostOpacity,
    GhostSpread,
    GhostSpace,
    TimeWarp,
    Shading,
    BaseColor,
    BaseAlpha,
    Transparency,
    AlphaCutoff,
    Metallic,
    Roughness,
    Emission,
    EmissionStrength,
    NormalScale,
    OcclusionStrength,
    DoubleSided,
    Parameters,
    /// Keep this last. Layers and nodes share a range of ids, and this sorts a layer's channels after the node's.
    LayerWeight,
};

/// Every value is stored as numbers: a flag as 0 or 1, a choice as its index, a camera or another node as its NodeId.
enum class ValueType { Number, Integer, Flag, Choice, Camera, Node, Vector, Color, Quaternion, Matrix, List, Vectors };
enum class Owner { Node, Scene, Layer, Material };

/// Choices, in the order of their names in the table. The first six rotation modes are EulerOrder.
constexpr int quaternionMode = 6;
constexpr int axisAngleMode = 7;
enum class InheritScale { Full, Aligned, None };
enum class ControlShape { None, Ring, Box, Sole, Arrow };
enum class Skinning { Linear, DualQuaternion };
enum class Projection { Perspective, Orthographic };
enum class LightType { Sun, Point, Spot };
enum class ReferencePlace { Panel, Behind, Over };
enum class ToneMapping { None, Neutral, Filmic };
enum class ShadingModel { MetalRough, SpecularGloss, Unlit };
enum class AlphaMode { Opaque, Mask, Blend };
enum class PointKind { Computed, Aligned, Broken };
enum class OutlineBasis { Bezier, BSpline };
/// What a point of an outline begins. The first point's subpath is closed by Property::Closed instead.
enum class PointStart { Nothing, OpenSubpath, ClosedSubpath };
enum class GradientKind { None, Linear, Radial };
/// Only a clip leaves its source in sight.
enum class MatteKind { Alpha, Inverted, Luminance, Clip };
enum class TextAlign { Centre, Left, Right };
enum class PatchForm { Sheet, Cylinder };
enum class SquashAxis { X, Y, Z, Upright, Travel };
enum class Space { ThreeD, TwoD };
enum class GhostTimes { Frames, Keys, Shutter, Custom };
enum class GhostStyle { Solid, Silhouette, Outline };
enum class GhostSpace { World, Camera };

/// The feature that a property belongs to. Edits that act on a whole feature, such as Remove IK, select by this.
enum class Topic {
    None,
    Transform,
    Axes,
    Shape,
    Squash,
    Appearance,
    Skin,
    ShapeKeys,
    Camera,
    Light,
    Reference,
    Path,
    Route,
    Ik,
    Constraints,
    Joint,
    Control,
    Grid,
    Outline,
    Fill,
    Stroke,
    Text,
    Slot,
    Compositing,
    Points,
    Sway,
    Spring,
    Collider,
    Mass,
    Smear,
    Knots,
    Custom,
    Trail,
    Stage,
    Picture,
    Guides,
    Shutter,
    Material
};

struct TopicInfo {
    QString heading;    ///< In the inspector. Without one, its properties have no rows.
    bool leads = false; ///< It places or shapes the node, so the inspector shows it near the top.
    bool rare = false;  ///< Few nodes use it, so its values are stored apart and other nodes are quicker to copy.
};

[[nodiscard]] const TopicInfo& infoOf(Topic topic);

class PropertyValues;

struct PropertyInfo {
    Property id;
    QString name; ///< In files.
    QString label;
    Topic topic = Topic::None;
    QString help;
    ValueType type = ValueType::Number;
    std::vector<double> defaults; ///< One for each number; for a list, that of every element.
    double minimum = -HUGE_VAL;
    double maximum = HUGE_VAL;
    QString unit;
    double step = 0.01; ///< The change for one pixel of scrubbing.
    bool keyable = true;
    bool whole = false; ///< On a vector: its components are whole numbers.
    QString lowestText; ///< Shown in place of the minimum, where that value has a special meaning.
    QStringList choices;
    Owner owner = Owner::Node;
    /// Whether the property has any effect on such a node. Every node can still store every node property.
    bool (*applies)(NodeType, const PropertyValues&) = nullptr;
    bool seldom = false;                ///< Few nodes set it, whatever its topic.
    bool transform = false;             ///< It is part of a node's own translation, rotation or scale.
    bool perPoint = false;              ///< It is a list with an element for each control point.
    std::optional<NodeType> linkedType; ///< For a link to a node: the only type that it may name.
    bool length = false;                ///< It is measured in the scene's unit.
    bool sizes = false;  ///< It is a list whose length in a file sets that of others, so it is never left out.
    bool colors = false; ///< It is a list of vectors that are colours.

    /// Its values cannot be interpolated, so its keys are always stepped.
    [[nodiscard]] bool isDiscrete() const;
    [[nodiscard]] bool namesNode() const { return type == ValueType::Camera || type == ValueType::Node; }
    [[nodiscard]] bool isList() const { return type == ValueType::List || type == ValueType::Vectors; }
    /// The numbers in each element of a list.
    [[nodiscard]] int elementWidth() const { return type == ValueType::Vectors ? 3 : 1; }
    /// It is a number of degrees, for which a whole turn changes nothing.
    [[nodiscard]] bool isTurn() const { return id == Property::Rotation || id == Property::Angle; }
    [[nodiscard]] bool isAngular() const { return isTurn() || type == ValueType::Quaternion; }
    /// It is a duration in frames, so it is rescaled by a change of frame rate that keeps the timing in seconds.
    [[nodiscard]] bool isInFrames() const { return unit == u" frames"; }
    /// Its values are stored apart from the common ones.
    [[nodiscard]] bool isRare() const { return seldom || infoOf(topic).rare; }
    [[nodiscard]] const QString& heading() const { return infoOf(topic).heading; }
    [[nodiscard]] CurveKind curveKind() const;
    /// The nearest value that it can take.
    [[nodiscard]] double constrain(double number) const;
};

[[nodiscard]] std::span<const PropertyInfo> properties();
[[nodiscard]] const PropertyInfo& infoOf(Property property);

/// What one channel animates: a number of a property, or the whole of a quaternion.
struct Address {
    int owner = 0; ///< A NodeId, a MaterialId or a layer's id; 0 for the scene.
    Property property = Property::Position;
    int index = 0;

    auto operator<=>(const Address&) const = default;
};

/// "position.x", "color.r", "weights[2]", "points[1].y", "orientation".
[[nodiscard]] QString pathOf(const Address& address);
/// "X" or "R"; empty for a property with one channel.
[[nodiscard]] QString componentLabel(const Address& address);

struct ParsedPath {
    Property property;
    std::optional<int> index; ///< Empty where the path names a whole property.
};
[[nodiscard]] std::optional<ParsedPath> parsePath(const QString& path, Owner owner);

} // namespace keyarc
