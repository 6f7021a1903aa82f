#pragma once

#include "core/scene/Clip.h"

#include <QJsonArray>

/// A clip's events as every export holds them: a list of {"name", "payload", "time", "frame"}, with the seconds and the
/// frames counted from the clip's start.
namespace keyarc {

/// Those within the clip's range, in order.
[[nodiscard]] QJsonArray eventsOf(const Clip& clip, double fps);

/// Adds them as markers. Returns false, and adds none, unless the whole list has that form.
bool addEvents(Clip& clip, const QJsonArray& events, double fps);

} // namespace keyarc
