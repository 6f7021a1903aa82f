#pragma once

#include "core/eval/Pose.h"
#include "core/eval/Track.h"

namespace keyarc {

class CompiledChannels;
class PathConstraint;
class Spring;
struct Controls;

enum class Unkeyed { Ignore, Show };
/// Off only places the nodes. It leaves out the shapes of grids, and what needs the motion at other times: springs, and
/// squash along the line of travel.
enum class Secondary { On, Off };

/// One clip of a document, compiled for evaluation. It can be asked for any frames, in any order, on any thread.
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
    /// Shows `visit` the pose at each frame, with that frame's index, on many threads at once if that pays.
    void evaluateEach(std::span<const double> frames, const std::function<void(std::size_t, const Pose&)>& visit) const;

    [[nodiscard]] const Document& document() const { return *m_document; }
    [[nodiscard]] const Clip& clip() const { return *m_clip; }
    /// How many pages of channels it had to compile.
    [[nodiscard]] int compiledPages() const { return m_compiledPages; }

private:
    Evaluator(Document document, int clip, Secondary secondary, const Evaluator* earlier);

    void compilePages(const Evaluator* earlier);
    void prepareControls();
    void prepareSecondary(int clip);
    void play(Pose& pose, const AddressValues* changes) const;
    void placeMoving(Pose& pose) const;
    void complete(Pose& pose, int index, const AddressValues* changes) const;
    void deform(Pose& pose, int index) const;
    void place(Pose& pose, int index, const AddressValues* changes) const;

    std::shared_ptr<const Document> m_document;
    const Clip* m_clip;
    Secondary m_secondary;
    std::shared_ptr<const PoseLayout> m_layout;
    std::vector<std::shared_ptr<const CompiledChannels>> m_pages; ///< By page.
    int m_compiledPages = 0;
    std::vector<Stack> m_weights; ///< By layer.

    std::vector<std::shared_ptr<const PathConstraint>> m_pathConstraints; ///< By node; null for most.
    std::vector<std::shared_ptr<Controls>> m_controls;                ///< Likewise. Only the constructor changes them.
    Vec3 m_rootMotion = Vec3::Zero();                                 ///< Of a cycle that has plants, in world space.
    std::map<int, std::shared_ptr<const Spring>> m_springs;           ///< By node index.
    std::map<int, std::shared_ptr<const Evaluator>> m_motionExcerpts; ///< Likewise: excerpts, to find a line of travel.
};

} // namespace keyarc
