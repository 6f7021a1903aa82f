#include "widgets/viewport/tools/PivotPlacing.h"

#include "core/view/picking/Picking.h"

namespace keyarc {
namespace {

class PivotPlacing : public Drag {
public:
    PivotPlacing(const SceneEditor& editor, const Camera& camera, std::function<void(std::optional<Vec3>)> place)
        : m_pose(editor.pose())
        , m_depth(m_pose.of(editor.selection().active()).origin())
        , m_camera(camera)
        , m_place(std::move(place))
    {
    }

    void move(const Pointer& pointer) override
    {
        constexpr double reach = 7; // Pixels.
        for (const NodeId id : nodesAt(m_pose, m_camera, pointer.position)) {
            if (const auto pixel = m_camera.project(m_pose.of(id).origin());
                pixel && (*pixel - pointer.position).norm() < reach) {
                m_place(m_pose.of(id).origin());
                return;
            }
        }
        const Ray ray = m_camera.rayThrough(pointer.position);
        m_place(surfacePointAt(m_pose, m_camera, pointer.position)
                    .value_or(ray.at(hitPlane(ray, m_depth, m_camera.forward()).value_or(0))));
    }

    void cancel() override { m_place({}); }
    [[nodiscard]] QString hint() const override
    {
        return "Click the joint or the point to turn about   ·   Esc: cancel";
    }

private:
    Pose m_pose;
    Vec3 m_depth; ///< In empty space, the pivot is as far away as this.
    Camera m_camera;
    std::function<void(std::optional<Vec3>)> m_place;
};

} // namespace

std::unique_ptr<Drag> makePivotPlacing(const SceneEditor& editor, const Camera& camera,
                                       std::function<void(std::optional<Vec3>)> place)
{
    return std::make_unique<PivotPlacing>(editor, camera, std::move(place));
}

} // namespace keyarc
