#include "widgets/viewport/tools/TrailDrag.h"

#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/edit/routes/TrailDrivers.h"
#include "core/edit/routes/TrailEdits.h"
#include "core/eval/Looping.h"
#include "core/eval/surface/Surface.h"
#include "core/view/picking/Picking.h"

namespace keyarc {
namespace {

/// The keys that a grip stands for or lies between.
KeySelection keysAround(const SceneEditor& editor, const Trails::Hit& hit, TrailSpace space)
{
    KeySelection keys;
    for (const ChannelId& id :
         trailDrivers(editor.document(), editor.clipIndex(), editor.layer(), hit.node, space, hit.grip.frame)
             .channels) {
        if (!isEditable(editor.document(), editor.clipIndex(), id)) {
            continue;
        }
        const KeyList list = playedCurve(editor.clip(), id).keys;
        const auto warp = editor.clip().warpOf(id.address);
        const double frame =
            warp && !hit.grip.isKey ? warp->ownAt(hit.grip.frame) : editor.clip().keyFrame(id.address, hit.grip.frame);
        const int next = list.countUpTo(frame);
        if (const auto index = list.indexAt(frame)) {
            keys[id] = {list.frame(*index)};
        } else if (!hit.grip.isKey && next > 0 && next < list.size()) {
            keys[id] = {list.frame(next - 1), list.frame(next)};
        }
    }
    return keys;
}

class TrailDrag : public EditDrag {
public:
    TrailDrag(SceneEditor& editor, const Trails::Hit& hit, const ViewOptions& options, const Camera& camera,
              const Vec2& press)
        : EditDrag(editor, "Edit trail")
        , m_hold(editor.document(), editor.context(), hit.node, options.trailSpace, hit.grip, camera)
        , m_press(press)
    {
        m_hold.falloff = options.softKeys ? editor.document().fps / 4 : 0;
    }

    void start() override
    {
        if (!m_hold.grip.handle) {
            editor().selectKeys(keysAround(editor(), {m_hold.node, m_hold.grip}, m_hold.space));
        }
        EditDrag::start();
    }

    void move(const Pointer& pointer) override
    {
        Vec2 pixel = pointer.position;
        if (const Vec2 offset = (pixel - m_press).cwiseAbs(); pointer.shift()) {
            pixel[int(offset.x() > offset.y())] = m_press[int(offset.x() > offset.y())];
        }
        m_state.clear();
        m_hold.breaks = pointer.control();
        try {
            Document part = m_hold.part;
            if (pointer.control() && !m_hold.grip.handle) {
                slideAlongTrail(part, m_hold, pixel);
            } else if (reshapeTrail(part, m_hold, pixel) > 0.5) {
                m_state = shortfallOf(m_hold);
            }
            editor().previewPart(part);
        } catch (const Error& error) {
            m_state = error.message();
        }
    }

    void finish() override
    {
        EditDrag::finish();
        if (!m_state.isEmpty()) {
            emit editor().warned(m_state);
        } else if (editor().clip().warps.byNode.size() > m_retimed) {
            emit editor().announced("Its timing is now a speed graph. Route ▸ Restore Original Timing takes that back");
        }
    }

    [[nodiscard]] QString hint() const override
    {
        return (m_state.isEmpty() ? "Frame " + formatNumber(m_hold.grip.frame, 2) : m_state)
            + (m_hold.grip.handle ? "   ·   Ctrl: break from the other handle" : "   ·   Ctrl: slide along the arc")
            + "   ·   Shift: keep straight   ·   Esc: cancel";
    }

private:
    TrailHold m_hold;
    Vec2 m_press;
    std::size_t m_retimed = editor().clip().warps.byNode.size(); ///< How many nodes were retimed at the start.
    QString m_state;
};

class TrailPointDrag : public EditDrag {
public:
    TrailPointDrag(SceneEditor& editor, const Camera& camera)
        : EditDrag(editor, "Set traced point")
        , m_pose(editor.pose())
        , m_camera(camera)
    {
    }

    void move(const Pointer& pointer) override
    {
        const NodePose& node = m_pose.of(editor().selection().active());
        const Ray ray = m_camera.rayThrough(pointer.position);
        const Vec3 point = surfacePointAt(m_pose, m_camera, pointer.position)
                               .value_or(ray.at(hitPlane(ray, node.origin(), m_camera.forward()).value_or(0)));
        // On a deforming surface, the trail follows a vertex.
        int vertex = -1;
        if (const Surface surface = surfaceOf(m_pose, node);
            (node.node->skin || node.node->type == NodeType::Patch || !node.node->lattices.empty()
             || node.values.length(Property::Weights) > 0)
            && node.node->type != NodeType::Outline
            && surfacePointAt(m_pose, m_camera, pointer.position, {&node.node->id, 1})) {
            (surface.worldPositions().colwise() - point).colwise().squaredNorm().minCoeff(&vertex);
        }
        if (isInvertible(node.world.linear())) {
            editor().preview([&](EditorState& state, const EditContext& context) {
                setVector(state.document, context, node.node->id, Property::TrailPoint, node.world.inverse() * point);
                setValue(state.document, context, {node.node->id, Property::TrailVertex}, scalarValue(vertex));
            });
        }
    }

    [[nodiscard]] QString hint() const override { return "Point at what should draw the trail   ·   Esc: cancel"; }

private:
    Pose m_pose;
    Camera m_camera;
};

} // namespace

std::unique_ptr<Drag> makeTrailDrag(SceneEditor& editor, const Trails::Hit& hit, const ViewOptions& options,
                                    const Camera& camera, const Vec2& press)
{
    auto drag = std::make_unique<TrailDrag>(editor, hit, options, camera, press);
    drag->click = [&editor, hit, space = options.trailSpace] {
        editor.setFrame(hit.grip.frame);
        editor.selectKeys(hit.grip.isKey ? keysAround(editor, hit, space) : KeySelection());
    };
    return drag;
}

std::unique_ptr<Drag> makeTrailPointDrag(SceneEditor& editor, const Camera& camera)
{
    return std::make_unique<TrailPointDrag>(editor, camera);
}

} // namespace keyarc
