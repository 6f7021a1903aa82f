#include "core/humanoid/Denoising.h"

#include "core/humanoid/Signals.h"

namespace keyarc {
namespace {

constexpr double longestSpike = 0.1;   // Seconds.
constexpr double smallestSpike = 0.03; // In radians, or in the caller's size.

/// A spike is a run of samples that is entered and left by steps far from the velocity on either side, and in opposite
/// directions. A sudden stop or start has only one such step, and stays.
int removeSpikes(std::vector<Vec4>& samples, double rate)
{
    const int last = static_cast<int>(samples.size()) - 1;
    const int longest = std::max(static_cast<int>(longestSpike * rate), 1);
    const auto step = [&](int from) -> Vec4 { return samples[from + 1] - samples[from]; };
    int spikes = 0;
    for (int first = 2; first + 2 <= last; ++first) {
        const Vec4 entering = step(first - 1) - step(first - 2);
        const double usual = first > 2 ? (step(first - 2) - step(first - 3)).norm() : 0;
        if (entering.norm() < std::max(smallestSpike, 3 * usual)) {
            continue;
        }
        for (int end = first; end < first + longest && end + 2 <= last; ++end) {
            const Vec4 leaving = step(end) - step(end + 1);
            if ((entering + leaving).norm() < 0.5 * entering.norm()
                && (step(end + 1) - step(first - 2)).norm() < 0.6 * entering.norm()) {
                const Vec4 from = samples[first - 1];
                const Vec4 chord = samples[end + 1] - from;
                const Vec4 curve = (step(end + 1) - step(first - 2)) / (end - first + 3);
                for (int sample = first; sample <= end; ++sample) {
                    samples[sample] = from + chord * (sample - first + 1) / (end - first + 2)
                        - curve * (sample - first + 1) * (end + 1 - sample) / 2;
                }
                ++spikes;
                break;
            }
        }
    }
    // A capture often opens on one frame of T-pose.
    for (const auto& [end, inward] : {std::pair(0, 1), std::pair(last, -1)}) {
        if (last < 4) {
            break;
        }
        const Vec4 next = samples[end + inward] - samples[end + 2 * inward];
        if ((samples[end] - samples[end + inward] - next).norm() > std::max(3 * smallestSpike, 4 * next.norm())) {
            samples[end] = samples[end + inward] + next;
            ++spikes;
        }
    }
    return spikes;
}

/// A Gaussian blur, with the blur of what it took out put back (Tukey's twicing), which keeps slow motion at full size.
void removeJitter(std::vector<Vec4>& samples, double cutoff, double rate)
{
    // The gain is 1 − (1 − g)², for the Gaussian's g = exp(−2π²σ²f²). It is a half where σf = 0.2494.
    const double deviation = 0.2494 * rate / cutoff;
    const std::vector<Vec4> once = blurred(samples, deviation);
    const std::vector<Vec4> twice = blurred(once, deviation);
    std::ranges::transform(once, twice, samples.begin(),
                           [](const Vec4& a, const Vec4& b) -> Vec4 { return 2 * a - b; });
}

} // namespace

int denoise(WorldMotion& motion, const std::set<NodeId>& nodes, double size, const DenoiseSettings& settings)
{
    int spikes = 0;
    std::map<NodeId, RigidTrack> filtered;
    for (const auto& [id, carrier] : motion.nodes) {
        RigidTrack& track = filtered[id] = motion.relativeTo(carrier, id);
        if (nodes.contains(id)) {
            std::vector<Vec4> places;
            std::vector<Vec4> turns; // Doubled, so that a small distance is an angle in radians.
            for (const Rigid& sample : track) {
                places.emplace_back(sample.place.homogeneous() / size);
                turns.emplace_back(
                    2 * alignedWith(sample.turn, turns.empty() ? sample.turn : Quat(turns.back())).coeffs());
            }
            for (std::vector<Vec4>* samples : {&places, &turns}) {
                spikes += settings.spikes ? removeSpikes(*samples, motion.rate) : 0;
                settings.cutoff > 0 ? removeJitter(*samples, settings.cutoff, motion.rate) : void();
            }
            for (std::size_t sample = 0; sample < track.size(); ++sample) {
                track[sample] = {Quat(turns[sample]).normalized(), places[sample].head<3>() * size};
            }
        }
        if (carrier != noNode) {
            std::ranges::transform(filtered[carrier], track, track.begin(), std::multiplies());
        }
    }
    motion.tracks = std::move(filtered);
    return spikes;
}

} // namespace keyarc
