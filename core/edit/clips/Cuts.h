#pragma once

#include "core/edit/keys/Keying.h"

namespace keyarc {

inline const ChannelId cutChannel{{0, Property::Camera}};

/// Shows this camera from the context's frame to the next cut. What comes before keeps the camera that it had.
void cutTo(Document& document, const EditContext& context, NodeId camera);
/// The frame of the cut that holds at `frame`; empty before the first.
[[nodiscard]] std::optional<double> cutAt(const Clip& clip, double frame);
/// The cut stops one frame short of the cuts on either side.
void moveCut(Document& document, int clip, double from, double to);
void removeCut(Document& document, int clip, double frame);

} // namespace keyarc
