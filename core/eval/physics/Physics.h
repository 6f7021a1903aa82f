#pragma once

#include "core/eval/PoseLayout.h"
#include "core/eval/physics/FlightPath.h"
#include "core/eval/secondary/SecondaryMotion.h"

namespace keyarc {

class Excerpter;
class SpringHistory;

/// The last stage of evaluation: flights, and then the springs on joints. Each corrects a finished pose by moving parts
/// of it in world space, from a solution that is worked out when it is first needed.
class Physics {
public:
    /// The document and the layout must outlive it. If the document is an excerpt, `whole` may give the springs'
    /// motion.
    Physics(const Document& document, int clip, const PoseLayout& layout, Secondary secondary, const Physics* whole);

    /// Keeps the solutions of the physics that this replaces alive, so that an edit solves only what it changed.
    void inherit(const Physics& earlier);

    /// `placeAgain` is for Carriage::apply().
    void apply(Pose& pose, const std::function<void(int)>& placeAgain) const;
    /// `index` is into the clip's flights. Throws Error if that flight is not linked.
    [[nodiscard]] const FlightPath& pathOf(int index) const;

private:
    template <class Solution>
    struct Lazy {
        std::once_flag once;
        std::shared_ptr<const Solution> solution;
    };

    /// How a set of springs reads a history, which may be that of a larger set.
    struct Reading {
        std::vector<int> columns; ///< Where each of its joints stands there.
        NodeId clock = noNode;    ///< The history runs on the frames of this node's keys.
    };

    using Kept = std::vector<std::shared_ptr<const void>>;

    [[nodiscard]] const Excerpter& parts() const;
    void keep(std::shared_ptr<const void> solution) const;
    void fly(Pose& pose, const Flier& flier, const std::function<void(int)>& placeAgain) const;
    [[nodiscard]] const std::shared_ptr<const SpringHistory>& historyOf(std::size_t set) const;

    const Document& m_document;
    int m_clip;
    const PoseLayout& m_layout;
    mutable std::vector<Lazy<FlightPath>> m_paths;
    mutable std::vector<Lazy<SpringHistory>> m_histories; ///< Empty without Secondary::On.
    std::vector<Reading> m_readings;                      ///< One for each history.
    mutable Lazy<Excerpter> m_parts;
    mutable std::mutex m_mutex;
    mutable Kept m_solved;
    Kept m_inherited;
};

} // namespace keyarc
