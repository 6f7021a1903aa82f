#pragma once

#include "core/eval/CompiledChannels.h"

namespace keyarc {

/// The first stage of evaluation: it writes the values that a clip's strips, channels and layers play into a pose.
/// Channels are compiled a page at a time, so that an edit compiles only the pages that it touched.
class ClipSampler {
public:
    /// The document and the clip must outlive it. Pages that are shared with those of `earlier`, which may be null, are
    /// not compiled again. Without `withGrids`, the points of lattices and patches are left out.
    ClipSampler(const Document& document, const Clip& clip, bool withGrids, const ClipSampler* earlier);

    /// Samples at the pose's times. `fixed` has the values that layers add to where no channel lies
    /// below them, and `changes`, which may be null, can override a layer's weight.
    void sample(Pose& pose, const Pose& fixed, const AddressValues* changes) const;

    [[nodiscard]] int compiledPages() const { return m_compiledPages; }

private:
    /// Where one of the strips' values goes.
    struct StripTarget {
        CompiledChannels::Target target;
        std::size_t index;
        bool rotation;
    };

    const Document* m_document;
    const Clip* m_clip;
    std::vector<std::shared_ptr<const CompiledChannels>> m_pages;
    int m_compiledPages = 0;
    std::vector<Stack> m_weights;                           ///< By layer.
    std::array<std::vector<StripTarget>, 2> m_stripTargets; ///< Those that are not time-warped, and those that are.
};

} // namespace keyarc
