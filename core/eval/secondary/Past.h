#pragma once

#include "core/eval/Evaluator.h"

#include <mutex>

namespace keyarc {

/// Gives a smear the poses just before the one that it is drawn in. A character's meshes ask for the same ones, so the
/// last few are kept.
class Past {
public:
    Past(std::shared_ptr<const Document> document, int clip)
        : m_document(std::move(document))
        , m_clip(clip)
    {
    }

    /// The pose this many frames before `now`, without the stepped keys and cuts between the two.
    [[nodiscard]] std::shared_ptr<const Pose> before(const Pose& now, double frames) const;

private:
    std::shared_ptr<const Document> m_document;
    int m_clip;
    mutable std::once_flag m_once;
    mutable std::unique_ptr<const Evaluator> m_evaluator;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<double, double>, std::shared_ptr<const Pose>> m_recent;
};

} // namespace keyarc
