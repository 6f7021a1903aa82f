#pragma once

#include "core/base/Progress.h"

#include <QWidget>

#include <functional>
#include <memory>
#include <optional>

namespace keyarc {

/// Runs `work` on another thread, with a progress dialog if it is slow. Returns false if the user cancels, and
/// rethrows what `work` throws. Cancelled work may run on for a while, so it must own all that it touches.
bool runJob(QWidget* parent, const QString& label, std::function<void(Progress&)> work);

/// runJob() for work that has a result.
template <class Work>
auto computeInJob(QWidget* parent, const QString& label, const Work& work)
{
    using Result = std::optional<std::invoke_result_t<Work, Progress&>>;
    const auto result = std::make_shared<Result>();
    return runJob(parent, label, [result, work](Progress& progress) { *result = work(progress); }) ? std::move(*result)
                                                                                                   : Result();
}

} // namespace keyarc
