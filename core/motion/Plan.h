#pragma once

#include "core/motion/Pose.h"
#include "core/motion/Track.h"

namespace keyarc {

class Links;
class Rider;
class Spring;
struct Controls;

enum class Unkeyed { Ignore, Show };
/// Off only places the nodes. It leaves out the shapes of grids, and what needs the motion at other times: springs, and
/// squash along the line of travel.
enum class Secondary { On, Off };

/// One clip of a document, compiled for evaluation. It can be asked for any frames, in any order, on any thread.
class Plan {
public:
    Plan(Document document, int clip, Secondary secondary = Secondary::On);

    [[nodiscard]] Pose evaluate(double frame, Unkeyed unkeyed = Unkeyed::Ignore) const;

    /// With these changes, if any, in place of what the keys play.
    [[nodiscard]] Pose evaluate(double frame, const AddressValues* changes) const;
    /// What a shutter that exposes `frame` sees at `time`: nothing steps, cuts or snaps back between the two.
    [[nodiscard]] Pose evaluateWithin(double frame, double time, const AddressValues* changes) const;

    [[nodiscard]] const Document& document() const { return *m_fixed.document; }
    [[nodiscard]] const Clip& clip() const { return *m_clip; }

private:
    struct Binding {
        Track track;
        int node = -1;  ///< An index into Pose::nodes; -1 for the scene.
        int layer = -1; ///< An index into the clip's layers; -1 for the base.
    };

    [[nodiscard]] int nodeIndexOf(const Address& address) const;
    void assign(Pose& pose, const AddressValues& values) const;
    void prepareControls(const Links& links);
    void prepareSecondary(int clip);
    void deform(Pose& pose, int index) const;
    void place(Pose& pose, int index, const AddressValues* changes) const;

    Pose m_fixed; ///< Every value that no channel changes.
    const Clip* m_clip;
    Secondary m_secondary;
    std::vector<int> m_order;
    std::vector<Binding> m_bindings;
    std::vector<std::shared_ptr<const Rider>> m_riders;     ///< By node; null for most.
    std::vector<std::shared_ptr<Controls>> m_controls;      ///< Likewise. Only the constructor changes them.
    Vec3 m_travel = Vec3::Zero();                           ///< Of a cycle that has plants, in world space.
    std::map<int, std::shared_ptr<const Spring>> m_springs; ///< By node index.
    std::map<int, std::shared_ptr<const Plan>> m_travels;   ///< Likewise: excerpts, to find a line of travel.
};

} // namespace keyarc
