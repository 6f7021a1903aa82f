#include "widgets/viewport/tools/ApexDrag.h"

#include "core/edit/physics/FlightEdits.h"
#include "core/view/picking/Gizmo.h"
#include "widgets/controls/OperationDrag.h"

namespace keyarc {
namespace {

class ApexDrag : public OperationDrag {
public:
    ApexDrag(SceneEditor& editor, const ShownFlight& flight, const Camera& camera, const Vec2& press)
        : OperationDrag(editor)
        , m_index(flight.index)
        , m_height(heightOf(*flight.path))
        , m_gizmo{GizmoKind::Move, camera, flight.apex()}
        , m_press(press)
    {
    }

    void move(const Pointer& pointer) override
    {
        if (const auto offset = m_gizmo.offset({AxisLock::Axis, 1}, m_press, pointer.position)) {
            show("flight.retime",
                 {{"flight", m_index},
                  {"height", std::max(m_height + offset->y(), 0.0)},
                  {"keep_duration", pointer.shift()}});
        }
    }

    [[nodiscard]] QString hint() const override
    {
        return (refusal().isEmpty() ? "A higher flight lasts longer, and its keys are stretched" : refusal())
            + "   ·   Shift: keep its timing, and change its gravity   ·   Esc: cancel";
    }

private:
    int m_index;
    double m_height;
    Gizmo m_gizmo;
    Vec2 m_press;
};

} // namespace

Vec3 ShownFlight::apex() const
{
    return path->centreAt(path->apexFrame()) + shift;
}

std::vector<ShownFlight> shownFlights(const SceneEditor& editor)
{
    constexpr std::size_t most = 3;
    const Clip& clip = editor.clip();
    std::multimap<double, int> nearest;
    std::map<NodeId, bool> chosen;
    for (int index = 0; index < std::ssize(clip.flights) && !editor.isResting(); ++index) {
        const Flight& flight = clip.flights[index];
        if (!chosen.contains(flight.node)) {
            chosen[flight.node] = !editor.document().isHidden(flight.node)
                && isFlownBy(editor.document(), clip, flight, editor.selection().nodes);
        }
        if (chosen[flight.node] && clip.plays(flight)) {
            nearest.emplace(std::max(flight.start - editor.frame(), editor.frame() - flight.end), index);
        }
    }
    std::vector<ShownFlight> shown;
    for (auto at = nearest.begin(); at != nearest.end() && shown.size() < most; ++at) {
        const FlightPath& path = editor.evaluator().flightPath(at->second);
        shown.push_back(
            {at->second, &path,
             clip.roundsTo({path.flight().start, path.flight().end}, editor.frame()) * path.solution().travel});
    }
    return shown;
}

int apexAt(const SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    constexpr double reach = 9; // Pixels.
    for (const ShownFlight& flight : shownFlights(editor)) {
        if (const auto apex = camera.project(flight.apex()); apex && (*apex - pixel).norm() <= reach) {
            return flight.index;
        }
    }
    return -1;
}

std::unique_ptr<Drag> apexDragAt(SceneEditor& editor, const Camera& camera, const Vec2& pixel)
{
    const std::vector<ShownFlight> shown = shownFlights(editor);
    const auto flight = std::ranges::find(shown, apexAt(editor, camera, pixel), &ShownFlight::index);
    if (flight == shown.end()) {
        return nullptr;
    }
    auto drag = std::make_unique<ApexDrag>(editor, *flight, camera, pixel);
    drag->click = [&editor, index = flight->index] { editor.selectFlight(index); };
    return drag;
}

} // namespace keyarc
