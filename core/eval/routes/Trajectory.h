#pragma once

#include "core/eval/Track.h"
#include "core/geometry/Route.h"

namespace keyarc {

/// The route traced by a node's own position keys, from the first key to the last or through one cycle. It is fitted
/// with cubics to 1e-7 of its size, so that it is measured by the same code as a path.
class Trajectory {
public:
    Trajectory(const Document& document, const Clip& clip, NodeId node);

    /// The frames on which any axis has a key. Never empty; with fewer than two, the route has no length.
    [[nodiscard]] const std::vector<double>& frames() const { return m_frames; }
    /// The position, before any retiming.
    [[nodiscard]] Vec3 at(double frame) const;
    /// In the parent's space. Its parameter is the frame.
    [[nodiscard]] const std::shared_ptr<const Route>& route() const { return m_route; }
    /// What tolerances are measured against: its length, unless it winds to and fro in a small space.
    [[nodiscard]] double size() const;
    /// The fraction of the route's length that the keys have covered at `frame`, allowing for curves that repeat.
    [[nodiscard]] double progressAt(double frame) const;

private:
    void fit(std::vector<Cubic>& cubics, double from, double to, double tolerance, int depth) const;

    std::vector<Stack> m_axes;
    Affine m_rest;
    std::vector<double> m_frames;
    std::shared_ptr<const Route> m_route;
};

} // namespace keyarc
