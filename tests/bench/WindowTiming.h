#pragma once

#include "tests/support/WindowDriver.h"

#include <QDir>

namespace keyarc::bench {

/// The median milliseconds for `step` and the repaints that it causes.
[[nodiscard]] double medianTime(const std::function<void(int)>& step);
void runFor(int milliseconds);
/// Makes the viewport 1280×720.
void sizeView(test::WindowDriver& driver);
/// Plays for some seconds. Gives the frames shown in each, and the height in pixels at which they were drawn.
[[nodiscard]] std::pair<double, int> playbackRate(test::WindowDriver& driver);
/// The node that depends on the most others.
[[nodiscard]] NodeId deepestNode(const Document& document);

/// The window's figures on the standard workloads.
[[nodiscard]] QJsonObject timeWindow(const QDir& folder);

} // namespace keyarc::bench
