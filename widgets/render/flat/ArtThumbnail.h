#pragma once

#include "core/eval/Pose.h"

#include <QImage>

namespace keyarc {

/// A square picture of each node's flat art, and of all below it, even if a slot hides it now. All are framed alike.
[[nodiscard]] std::vector<QImage> artThumbnails(const Pose& pose, std::span<const NodeId> nodes, int side);

} // namespace keyarc
