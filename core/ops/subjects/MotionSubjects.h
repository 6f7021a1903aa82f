#pragma once

#include "core/edit/motion/CharacterKeys.h"
#include "core/ops/BoneMaps.h"
#include "core/ops/subjects/Subjects.h"

#include <set>

/// What the operations on a character's motion share.
namespace keyarc {

inline Parameter toleranceParameter()
{
    return parameter::number("tolerance", "Tolerance", 100 * captureTolerance,
                             {.step = 0.01, .decimals = 2, .unit = "% of a leg", .minimum = 0.02, .maximum = 10});
}

/// The value of toleranceParameter(), in legs.
inline double toleranceOf(const Query& query)
{
    return query.number("tolerance") / 100;
}

inline QString percentOfLeg(double legs)
{
    return formatNumber(100 * legs, 2) + "% of a leg";
}

/// Recognising a humanoid takes too long for a menu to wait, so the operation itself refuses if there is none.
inline Need needsNodes()
{
    return {"The scene has no character. Import a skeleton, or draw one with Rig ▸ Draw Joints",
            [](const Query& query) { return !query.editor.document().nodes.empty(); }};
}

/// Sentences to append to a report, if motion came in at other frame rates than the scene's, or the scene took one.
[[nodiscard]] QString remarkOnRates(const Call& call, std::set<double> rates);

/// Retargets these clips of another scene onto the selected humanoid, with the default settings, and reports on them.
/// Returns false, and does nothing, unless both are humanoids whose skeletons differ.
bool retargetIfDifferent(Call& call, const Document& other);

} // namespace keyarc
