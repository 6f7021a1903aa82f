#include "core/eval/rig/NodeMirror.h"

namespace keyarc {

NodeMirror::NodeMirror(const Pose& rest, const Symmetry& symmetry, NodeId from, NodeId to)
{
    const auto spaceOf = [&](NodeId id) -> Affine {
        return rest.hierarchyWorld(rest.of(id)) * rest.of(id).values.rest();
    };
    if (const Affine goal = spaceOf(to); isInvertible(goal.linear())) {
        m_across = goal.inverse() * symmetry.reflection() * spaceOf(from);
        m_turn = rest.of(to).values.preRotation().conjugate() * properTurn(m_across.linear())
            * rest.of(from).values.preRotation();
        m_home = rest.of(from).rigged();
        m_other = rest.of(to).rigged();
    }
}

Rigging NodeMirror::fromRest(const Rigging& posed) const
{
    return {m_other.position + m_across.linear() * (posed.position - m_home.position),
            m_turn * posed.rotation * m_home.rotation.conjugate() * m_turn.conjugate() * m_other.rotation};
}

Rigging NodeMirror::directly(const Rigging& posed) const
{
    return {m_across * posed.position, m_turn * posed.rotation * m_turn.conjugate()};
}

} // namespace keyarc
