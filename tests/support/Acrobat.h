#pragma once

#include "core/eval/physics/Flier.h"
#include "core/io/Files.h"
#include "core/physics/Masses.h"
#include "tests/support/Scripted.h"

namespace keyarc::test {

/// The example's somersault at 24 frames a second. “Hips” flies from frame 16 to 36, with eases of 4. Its legs are in
/// FK, and are planted on either side. The chains “Cape L1”, “Cape M1” and “Cape R1” each have five sprung joints.
inline Document acrobat()
{
    return loadFile(sourcePath("resources/examples/somersault.keyarc")).document;
}

/// The same, as it is keyed.
inline Document keyedAcrobat()
{
    Document document = acrobat();
    document.clips[0].edit().flights.clear();
    return document;
}

inline void selectNamed(SceneEditor& editor, const QStringList& names)
{
    std::vector<NodeId> ids;
    std::ranges::transform(names, std::back_inserter(ids),
                           [&](const QString& name) { return idOf(editor.document(), name); });
    editor.select(ids);
}

inline Affine shownWorld(const SceneEditor& editor, const QString& name, double frame)
{
    return editor.evaluator().evaluate(frame).of(idOf(editor.document(), name)).world;
}

/// The centre of mass of a node's branch, as a function of the frame.
inline auto centresOf(const Document& document, int clip, NodeId top)
{
    return [evaluator = Evaluator(document, clip), body = bodyOf(document, top)](double frame) {
        return centreOfMass(evaluator.evaluate(frame), body);
    };
}

/// The most that the acceleration of `centreAt` differs from `gravity`, in units a second squared, within the range.
inline double strayFromFreeFall(const auto& centreAt, const FrameRange& range, double fps, double gravity = 9.81)
{
    double worst = 0;
    for (int step = 1; step < range.end - range.start; ++step) {
        const double frame = range.start + step;
        const Vec3 acceleration = (centreAt(frame - 1) - 2 * centreAt(frame) + centreAt(frame + 1)) * fps * fps;
        worst = std::max(worst, (acceleration + gravity * Vec3::UnitY()).norm());
    }
    return worst;
}

} // namespace keyarc::test
