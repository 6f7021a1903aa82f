#pragma once

#include "core/eval/ClipSampler.h"
#include "core/eval/Placer.h"

namespace keyarc {

class Excerpter;
class FlightPath;
class Physics;
class PoseHolds;

enum class Unkeyed { Ignore, Show };

/// One clip of a document, compiled for evaluation. It can be asked for any frames, in any order, on any thread.
///
/// A pose is made in stages: ClipSampler writes local values, blendPose() may mix in those of other clips, Placer turns
/// them into world matrices, SecondaryMotion adds to each, and Physics corrects the whole. The evaluate functions run
/// all but the blend.
class Evaluator {
public:
    Evaluator(Document document, int clip, Secondary secondary = Secondary::On);
    /// Reuses from `earlier` the compiled channels of every page that is still shared, and its PoseLayout if only keys
    /// have changed.
    Evaluator(Document document, int clip, const Evaluator& earlier);

    /// An evaluator of an excerpt() with these nodes, which poses them as this one does. It reads their springs from
    /// this one's simulation, and so need not hold the other chains. `parts` must be of this one's document and clip.
    [[nodiscard]] Evaluator narrowedTo(const Excerpter& parts, std::vector<NodeId> nodes) const;

    [[nodiscard]] Pose evaluate(double frame, Unkeyed unkeyed = Unkeyed::Ignore) const;

    /// `changes`, which may be null, holds values that override the keyed ones.
    [[nodiscard]] Pose evaluate(double frame, const AddressValues* changes) const;
    /// The pose for a shutter sample at `time` in the exposure of `frame`. No stepped key, camera cut or cycle wrap
    /// makes it jump between the two times; see evaluateUnbroken().
    [[nodiscard]] Pose evaluateWithin(double frame, double time, const AddressValues* changes) const;

    /// As evaluateWithin(), but overwrites `pose`. If the pose is untouched since its last evaluation, only what moves
    /// is written, and for plain nodes nothing is allocated.
    void evaluateInto(Pose& pose, double frame, double time, const AddressValues* changes = nullptr) const;
    /// The two halves of evaluateInto(). Between them, the pose has its local values, and blendPose() may change them.
    void sample(Pose& pose, double frame, double time, const AddressValues* changes = nullptr) const;
    void place(Pose& pose, const AddressValues* changes = nullptr) const;
    /// The pose without flights and the springs on joints.
    [[nodiscard]] Pose evaluateKeyed(double frame, const AddressValues* changes = nullptr) const;
    /// What one of the clip's flights does. It lasts as long as this evaluator, which must not be Secondary::Off.
    [[nodiscard]] const FlightPath& flightPath(int index) const;

    /// Calls `visit` with each frame's index and pose, on several threads at once if there is enough work.
    void evaluateEach(std::span<const double> frames, const std::function<void(std::size_t, const Pose&)>& visit) const;

    /// Null unless something plays on twos or slower.
    [[nodiscard]] const PoseHolds* holds() const { return m_holds.get(); }

    [[nodiscard]] const Document& document() const { return *m_document; }
    [[nodiscard]] const Clip& clip() const { return *m_clip; }
    /// How many pages of channels were compiled, and not reused from an earlier evaluator.
    [[nodiscard]] int compiledPages() const { return m_sampler.compiledPages(); }

private:
    Evaluator(Document document, int clip, Secondary secondary, const Evaluator* earlier,
              const Physics* whole = nullptr);

    [[nodiscard]] Evaluator unheldPartOf(const Excerpter& parts, std::vector<NodeId> nodes) const;

    std::shared_ptr<const Document> m_document;
    const Clip* m_clip;
    Secondary m_secondary;
    std::shared_ptr<const PoseLayout> m_layout;
    ClipSampler m_sampler;
    Placer m_placer;
    SecondaryMotion m_secondaryMotion;
    std::optional<Stack> m_timeWarp;
    std::shared_ptr<const Physics> m_physics; ///< Null if there is none.
    std::shared_ptr<const Past> m_past;
    std::shared_ptr<const PoseHolds> m_holds;
};

} // namespace keyarc
