#pragma once

#include "core/ops/Operation.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"
#include "tests/support/Walker.h"

namespace keyarc::test {

/// An editor on a scene, which runs operations as a script does.
class Scripted : public SceneEditor {
public:
    explicit Scripted(const Document& scene) { open(scene); }

    QString run(const QString& id, const Arguments& arguments = {})
    {
        Progress unwatched;
        return apply(id, arguments, unwatched);
    }
    QString retarget(const Document& source, Arguments arguments = {})
    {
        arguments["source"] = QVariant::fromValue(InputFile{"walk.keyarc", std::make_shared<Document>(source)});
        return run("motion.retarget", arguments);
    }
    [[nodiscard]] Vec3 at(const QString& part, double time) const { return placeOf(evaluator(), part, time); }

    /// The farthest that a part is from where it was at `first`, at quarter frames up to `last`.
    [[nodiscard]] double strays(const QString& part, int first, int last) const
    {
        double farthest = 0;
        for (int quarter = 4 * first; quarter <= 4 * last; ++quarter) {
            farthest = std::max(farthest, (at(part, quarter / 4.0) - at(part, first)).norm());
        }
        return farthest;
    }
    /// The farthest that any joint of `other` is from its place there, on the whole frames of this clip.
    [[nodiscard]] double farthestFrom(const Document& other, int otherClip = 0) const
    {
        const Evaluator theirs(other, otherClip);
        double farthest = 0;
        for (int time = static_cast<int>(clip().start); time <= clip().end; ++time) {
            const Pose own = evaluator().evaluate(time);
            for (const NodePose& node : theirs.evaluate(time).nodes) {
                if (const NodeId id = partOf(document(), node.node->fileId);
                    id != noNode && node.node->type == NodeType::Joint) {
                    farthest = std::max(farthest, (own.of(id).origin() - node.origin()).norm());
                }
            }
        }
        return farthest;
    }
};

} // namespace keyarc::test
