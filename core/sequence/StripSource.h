#pragma once

#include "core/eval/Evaluator.h"
#include "core/eval/rig/NodeMirror.h"
#include "core/sequence/LocalPose.h"

#include <mutex>

namespace keyarc {

/// A clip as strips play it: with its rigs solved, and perhaps mirrored. It is safe on any thread.
class StripSource {
public:
    /// The cast must outlive it.
    StripSource(const Document& document, int clip, const Clip& sequence, const Cast& cast, bool mirrored);

    [[nodiscard]] const Document& document() const { return m_document; }
    [[nodiscard]] const Clip& clip() const { return *m_clip; }
    /// The frames after which its motion repeats, if it is a cycle or has a LoopSign. Otherwise zero.
    [[nodiscard]] double period() const { return m_period; }
    /// Whether it is sure to be a loop, so that a join may start it, or end it, in any phase.
    [[nodiscard]] bool startsAnywhere() const { return m_startsAnywhere; }
    /// The times are the clip's own, as for Track::at().
    [[nodiscard]] LocalPose read(double time, double frame) const;

private:
    enum class Taken { AsKeyed, AsSolved, FromWorld };
    struct Played {
        int node;  ///< An index into Cast::nodes.
        int posed; ///< One into Pose::nodes.
        Taken taken = Taken::AsKeyed;
    };
    struct Mirrored {
        int from;
        int to;
        NodeMirror mirror;
    };

    void prepareMirror(const Clip& sequence);
    [[nodiscard]] LocalPose readKeys(double time, double frame) const;
    void take(const Pose& pose, const Played& played, LocalTransform& local) const;
    void mirror(LocalPose& pose) const;

    const Cast& m_cast;
    Document m_document;
    Shared<Clip> m_clip;
    Evaluator m_evaluator; ///< Of no more of the scene than the cast needs.
    std::vector<Played> m_played;
    bool m_places = false; ///< Any node needs more than its keyed values.
    double m_period;
    bool m_startsAnywhere = false;
    Vec3 m_travel = Vec3::Zero(); ///< In each round of a loop that is not marked as a cycle.
    std::vector<Mirrored> m_mirrors;
    std::vector<std::pair<std::size_t, std::size_t>> m_swappedNumbers;

    mutable std::mutex m_mutex;
    mutable std::vector<std::unique_ptr<Pose>> m_spare; ///< A pose that is used again is quicker to evaluate.
};

/// Whether a strip of the clip would repeat as a cycle does.
[[nodiscard]] bool playsAsLoop(const Document& document, int clip);

} // namespace keyarc
