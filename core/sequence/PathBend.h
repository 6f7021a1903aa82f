#pragma once

#include "core/sequence/Course.h"

namespace keyarc {

/// Lays a course along a path. The character keeps its pace and its sway, and goes straight on past an open path's end.
class PathBend {
public:
    /// It bends nothing.
    PathBend() = default;
    PathBend(const Course& course, const Document& document, NodeId path);

    /// From the course's world to the sequence's.
    [[nodiscard]] Rigid at(double frame) const;

private:
    SampledSignal m_own;  ///< The course on the floor, without the sway of the steps.
    SampledSignal m_laid; ///< Its place on the path and, in w, the degrees by which it is turned there.
};

} // namespace keyarc
