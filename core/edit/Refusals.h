#pragma once

#include "core/base/Error.h"

namespace keyarc {

/// Refusals that many edits share. Each says how to get past it.

[[nodiscard]] inline Error lockedOrHidden(const QString& node)
{
    return Error(QString("“%1” is locked or hidden. Click its padlock or its eye in the outliner").arg(node));
}

/// `title` names a property of a node.
[[nodiscard]] inline Error lockedOrMuted(const QString& title)
{
    return Error(title
                 + " is locked, muted or hidden. Its switches are in the curve editor’s list and in the outliner");
}

[[nodiscard]] inline Error scaledToNothing(const QString& node)
{
    return Error(QString("“%1” is scaled to nothing. Give it, and its parents, a scale other than zero").arg(node));
}

} // namespace keyarc
