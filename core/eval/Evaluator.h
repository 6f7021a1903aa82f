#pragma once

#include "core/eval/ClipSampler.h"
#include "core/eval/Placer.h"

namespace keyarc {

enum class Unkeyed { Ignore, Show };

/// One clip of a document, compiled for evaluation. It can be asked for any frames, in any order, on any thread.
///
/// A pose is made in stages: ClipSampler writes local values, blendPose() may mix in those of other clips, Placer turns
/// them into world matrices, and SecondaryMotion adds to each. The evaluate functions run all but the blend.
class Evaluator {
public:
    Evaluator(Document document, int clip, Secondary secondary = Secondary::On);
    /// Takes over from an earlier evaluator all that the changes since then have not touched.
    Evaluator(Document document, int clip, const Evaluator& earlier);

    [[nodiscard]] Pose evaluate(double frame, Unkeyed unkeyed = Unkeyed::Ignore) const;

    /// With these changes, if any, in place of what the keys play.
    [[nodiscard]] Pose evaluate(double frame, const AddressValues* changes) const;
    /// What a shutter that exposes `frame` sees at `time`: nothing steps, cuts or snaps back between the two.
    [[nodiscard]] Pose evaluateWithin(double frame, double time, const AddressValues* changes) const;

    /// The same, in place. If the pose is untouched since its last evaluation, only what moves is written, and for
    /// plain nodes nothing is allocated.
    void evaluateInto(Pose& pose, double frame, double time, const AddressValues* changes = nullptr) const;
    /// The two halves of evaluateInto(). Between them, the pose has its local values, and blendPose() may change them.
    void sample(Pose& pose, double frame, double time, const AddressValues* changes = nullptr) const;
    void place(Pose& pose, const AddressValues* changes = nullptr) const
    {
        m_placer.place(pose, changes, m_secondaryMotion);
    }

    /// Shows `visit` the pose at each frame, with that frame's index, on many threads at once if that pays.
    void evaluateEach(std::span<const double> frames, const std::function<void(std::size_t, const Pose&)>& visit) const;

    [[nodiscard]] const Document& document() const { return *m_document; }
    [[nodiscard]] const Clip& clip() const { return *m_clip; }
    /// How many pages of channels it had to compile.
    [[nodiscard]] int compiledPages() const { return m_sampler.compiledPages(); }

private:
    Evaluator(Document document, int clip, Secondary secondary, const Evaluator* earlier);

    std::shared_ptr<const Document> m_document;
    const Clip* m_clip;
    Secondary m_secondary;
    std::shared_ptr<const PoseLayout> m_layout;
    ClipSampler m_sampler;
    Placer m_placer;
    SecondaryMotion m_secondaryMotion;
};

} // namespace keyarc
