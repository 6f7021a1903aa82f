#pragma once

#include "core/eval/Track.h"
#include "core/geometry/Route.h"

namespace keyarc {

/// The way that a node's own position keys take it, from the first to the last or once round a cycle.
class Trajectory {
public:
    Trajectory(const Document& document, const Clip& clip, NodeId node);

    /// Where any axis has a key. Never empty; with fewer than two there is no way to go.
    [[nodiscard]] const std::vector<double>& frames() const { return m_frames; }
    /// The position, before any retiming.
    [[nodiscard]] Vec3 at(double frame) const;
    /// In the parent's space. Its parameter is the frame.
    [[nodiscard]] const std::shared_ptr<const Route>& route() const { return m_route; }
    /// How far the keys have gone at any frame, where they repeat too.
    [[nodiscard]] double progressAt(double frame) const;

private:
    void fit(std::vector<Cubic>& cubics, double from, double to, double tolerance, int depth) const;

    std::vector<Stack> m_axes;
    Affine m_rest;
    std::vector<double> m_frames;
    std::shared_ptr<const Route> m_route;
};

} // namespace keyarc
