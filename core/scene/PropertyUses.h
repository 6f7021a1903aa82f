#pragma once

#include "core/scene/ControlGrid.h"
#include "core/scene/HumanBone.h"

/// The tests for PropertyInfo::applies: which nodes a property has an effect on.
namespace keyarc::uses {

using Values = const PropertyValues&;

inline bool usesQuaternion(NodeType, Values values)
{
    return values.usesQuaternion();
}

inline bool usesAxisAngle(NodeType, Values values)
{
    return values.choice<int>(Property::RotationMode) == axisAngleMode;
}

inline bool hasGeometry(NodeType type, Values)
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

template <Property Setting, auto Choice>
bool has(NodeType, Values values)
{
    return values.choice<decltype(Choice)>(Setting) == Choice;
}

inline bool isLit(NodeType type, Values values)
{
    return !has<Property::Shading, ShadingModel::Unlit>(type, values);
}

inline bool focuses(NodeType type, Values values)
{
    return isWith<NodeType::Camera, Property::Projection, Projection::Perspective>(type, values)
        && values.flag(Property::FStop);
}

inline bool isInView(NodeType type, Values values)
{
    return type == NodeType::Reference
        && values.choice<ReferencePlace>(Property::ReferencePlace) != ReferencePlace::Panel;
}

inline bool playsEvenly(NodeType type, Values values)
{
    return type == NodeType::Reference && !values.flag(Property::ReferenceFrame);
}

inline bool isJointed(NodeType type, Values values)
{
    const Vec3 span = values.vector(Property::LimitMax) - values.vector(Property::LimitMin);
    return type == NodeType::Joint || span.minCoeff() < 360 || values.flag(Property::Stiffness)
        || values.flag(Property::Pinned);
}

inline bool curls(NodeType, Values values)
{
    const auto bone = values.choice<HumanBone>(Property::HumanBone);
    return values.flag(Property::CurlShare) || values.flag(Property::Curl) || bone == HumanBone::Hand
        || bone == sided(HumanBone::Hand, rightSide);
}

inline bool hasOwnAxes(NodeType type, Values values)
{
    return type == NodeType::Joint || values.isOriented() || values.flag(Property::InheritScale);
}

inline bool faces(NodeType, Values values)
{
    return values.flag(Property::Orient) || values.flag(Property::Aim);
}

inline bool facesAlong(NodeType, Values values)
{
    return values.flag(Property::Orient) && !values.flag(Property::Aim);
}

inline bool banks(NodeType type, Values values)
{
    return facesAlong(type, values) && values.flag(Property::Bank);
}

inline bool hasBox(NodeType type, Values)
{
    return infoOf(type).boxed;
}

inline bool canSquash(NodeType type, Values)
{
    return infoOf(type).squashes;
}

inline bool isLine(NodeType type, Values)
{
    return hasPoints(type);
}

inline bool passesItsPoints(NodeType type, Values values)
{
    return hasPoints(type) && !values.flag(Property::OutlineBasis);
}

inline bool isGrid(NodeType type, Values)
{
    return hasControlGrid(type);
}

template <GridBasis Basis>
bool blendsBy(NodeType type, Values values)
{
    return hasControlGrid(type) && controlGridOf(type, values).basis == Basis;
}

inline bool waves(NodeType type, Values values)
{
    return hasControlGrid(type) && !values.vector(Property::WaveHeight).isZero(0);
}

inline bool canSpring(NodeType type, Values values)
{
    return hasControlGrid(type) || type == NodeType::Joint || values.flag(Property::Spring);
}

inline bool springsGrid(NodeType type, Values values)
{
    return hasControlGrid(type) && values.flag(Property::Spring);
}

inline bool springsBone(NodeType type, Values values)
{
    return !hasControlGrid(type) && values.flag(Property::Spring);
}

inline bool sways(NodeType type, Values values)
{
    return waves(type, values) || springsGrid(type, values);
}

inline bool smears(NodeType, Values values)
{
    return values.flag(Property::SmearLength);
}

inline bool countsGhosts(NodeType, Values values)
{
    return values.choice<GhostTimes>(Property::GhostTimes) != GhostTimes::Custom;
}

} // namespace keyarc::uses
