#pragma once

#include "core/base/Progress.h"
#include "core/curve/Fitting.h"
#include "core/eval/Evaluator.h"

namespace keyarc {

// Bakes motion that a route or a rig computes into plain keys.

/// The most that a conversion moves or turns the node, at four samples a frame.
struct RouteError {
    double units = 0;
    double degrees = 0;
    int keys = 0;          ///< Keys made, or points for a path.
    double frameUnits = 0; ///< On whole frames alone.
    double frameDegrees = 0;
};

struct BakeSettings {
    double units = 0.01;
    double degrees = 0.5;
    bool wholeFrames = true; ///< Keys lie on whole frames, and the tolerances hold there alone.
    bool stepped = false;    ///< Keys on whole frames hold until the next.
};

/// The frames to bake over, and the error that is allowed.
struct Baking {
    std::vector<double> breaks;
    double tolerance;
    bool wholeFrames;
    Progress& progress;
    bool stepped = false; ///< As in BakeSettings.
};

/// Where the motion may have corners: the clip's ends, its keys and the edges of its plants.
[[nodiscard]] std::vector<double> breaksOf(const Clip& clip);
[[nodiscard]] RouteError changeOf(const Evaluator& before, const Evaluator& after, std::span<const NodeId> nodes,
                                  Progress& progress);
/// Takes the larger errors, and adds the keys.
void keepWorst(RouteError& all, const RouteError& one);

/// Each replaces the channels that it writes, and returns how many keys it made.
int bake(Document& document, int clip, const std::vector<Address>& addresses, const Motion& motion,
         const Baking& baking);
int bakePosition(Document& document, int clip, NodeId node, const std::function<Vec3(double)>& positionAt,
                 const Baking& baking);
int bakeRotation(Document& document, int clip, NodeId node, const std::function<Quat(double)>& turnAt,
                 const Baking& baking);

} // namespace keyarc
