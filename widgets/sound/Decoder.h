#pragma once

#include "core/scene/Clip.h"
#include "widgets/sound/Samples.h"

#include <QObject>
#include <functional>

namespace keyarc {

/// Gets the samples, or else null and the cause.
using Decoded = std::function<void(const std::shared_ptr<const Samples>&, const QString& failure)>;

/// Decodes in the background and then calls `done`. Deleting the returned object, a child of `parent`, gives up.
QObject* decodeSound(const Sound& sound, QObject* parent, const Decoded& done);

} // namespace keyarc
