#pragma once

#include "core/base/Progress.h"

#include <QWidget>
#include <functional>
#include <future>
#include <memory>
#include <optional>

namespace keyarc {

/// Runs `work` on another thread. It must own all that it touches.
[[nodiscard]] std::future<void> startJob(std::function<void(Progress&)> work,
                                         const std::shared_ptr<Progress>& progress);

/// A background job whose result is polled for. Destroying this object cancels the job.
template <class Result>
class Pending {
public:
    explicit Pending(const std::function<Result(Progress&)>& work)
        : m_done(
              startJob([result = m_result, work](Progress& progress) { result->emplace(work(progress)); }, m_progress))
    {
    }
    ~Pending() { m_progress->cancel(); }

    /// Empty until the work is done. Do not call it again once it has returned the result. Rethrows what the work
    /// throws.
    [[nodiscard]] std::optional<Result> take()
    {
        if (m_done.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            return {};
        }
        m_done.get();
        return std::move(*m_result);
    }

private:
    std::shared_ptr<Progress> m_progress = std::make_shared<Progress>();
    std::shared_ptr<std::optional<Result>> m_result = std::make_shared<std::optional<Result>>();
    std::future<void> m_done;
};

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
