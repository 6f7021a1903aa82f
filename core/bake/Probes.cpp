#include "core/bake/Probes.h"

#include "core/bake/LatticePasses.h"
#include "core/eval/deformers/Deformer.h"

namespace keyarc {

std::vector<Probe> probesOf(const Take& take, const Evaluator& copy, const std::set<NodeId>& meshes,
                            const std::function<void()>& checkpoint)
{
    std::vector<Probe> probes;
    const auto addMiddles = [&](const std::vector<double>& frames, bool mesh) {
        for (std::size_t next = 1; next < frames.size(); ++next) {
            probes.push_back({(frames[next - 1] + frames[next]) / 2, frames[next] - frames[next - 1], mesh});
        }
    };
    const auto addMarks = [&](const std::vector<double>& frames, bool mesh) {
        addMiddles(frames, mesh);
        for (std::size_t mark = 1; mark + 1 < frames.size(); ++mark) {
            probes.push_back({frames[mark], frames[mark + 1] - frames[mark - 1], mesh});
        }
    };
    const double rates = take.document().fps / copy.document().fps;
    const KeyList* last = nullptr;
    for (const auto& [id, channel] : copy.clip().channels) {
        const KeyList& keys = channel.curve.keys;
        const bool mesh = meshes.contains(id.address.owner);
        if (!last || !last->hasTimesOf(keys) || (mesh && !probes.empty() && !probes.back().mesh)) {
            std::vector<double> frames = keys.frames();
            std::ranges::for_each(frames, [&](double& frame) { frame = take.clip().start + frame * rates; });
            addMiddles(frames, mesh);
        }
        last = &keys;
    }
    addMarks(take.marksOf(take.evaluator()), false);
    for (const Shared<Node>& node : take.document().nodes) {
        if (node->geometry() && needsBakedShape(*node)) {
            const auto evaluator = take.evaluatorOf(shapersOf(*node));
            const std::vector<double> marks = take.marksOf(*evaluator);
            addMarks(marks, true);
            addMiddles(latticePasses(*evaluator, node->id, marks, checkpoint), true);
        }
    }
    std::ranges::sort(probes, {}, &Probe::frame);
    std::vector<Probe> distinct;
    for (const Probe& probe : probes) {
        if (distinct.empty() || probe.frame - distinct.back().frame > frameTolerance) {
            distinct.push_back(probe);
        }
        Probe& kept = distinct.back();
        kept = {kept.frame, std::min(kept.gap, probe.gap), kept.mesh || probe.mesh};
    }
    return distinct;
}

std::vector<Probe> steepestOf(const std::vector<Probe>& probes, double most)
{
    const auto run = static_cast<std::size_t>(std::ceil(double(probes.size()) / most));
    std::vector<Probe> kept;
    for (std::size_t first = 0; first < probes.size(); first += run) {
        kept.push_back(
            std::ranges::min(std::span(probes).subspan(first, std::min(run, probes.size() - first)), {}, &Probe::gap));
    }
    return kept;
}

} // namespace keyarc
