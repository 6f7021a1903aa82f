#include "core/edit/clips/Cuts.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Steering.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/surface/Surface.h"
#include "core/ops/subjects/Subjects.h"
#include "core/view/Navigation.h"

namespace keyarc {
namespace {

const NumberFormat positiveNumber{.minimum = 1e-9};

Affine viewToWorld(const Query& query)
{
    return Affine(Eigen::Translation3d(query.vector("position"))
                  * fromEuler(query.vector("rotation"), EulerOrder::Xyz));
}

void moveCameraToView(Call& call)
{
    const Pose& pose = call.editor.pose();
    const Node* active = call.document.find(call.selection.active());
    const NodePose& node = active && active->type == NodeType::Camera ? pose.of(active->id) : *pose.camera();
    const Affine view = viewToWorld(call);
    const Eigen::AngleAxisd turn(view.linear() * rotationPart(node.world.linear()).transpose());
    moveNodes(call.document, call.context, pose, {&node.node->id, 1}, view.translation() - node.origin());
    turnNode(call.document, call.context, pose, node.node->id, turn.axis(), toDegrees(turn.angle()));
}

void steerSceneCamera(Call& call)
{
    const Pose& pose = call.editor.pose();
    const NodePose& camera = *pose.camera();
    const Vec3 turn = call.vector("turn");
    steerCamera(call.document, call.context, call.editor.evaluator(), pose, camera.node->id,
                {call.has("pivot") ? call.vector("pivot") : steeringPivot(pose, camera, call.selection.nodes), turn.y(),
                 turn.x(), turn.z(), call.vector("slide"), call.number("zoom")});
}

void focusOnSelection(Call& call)
{
    constexpr double shallowStop = 1.4;
    const Pose& pose = call.editor.pose();
    const NodePose& camera = *pose.camera();
    const Node* subject = &call.document.node(call.selection.active());
    // A skinned mesh's own origin stays behind when it walks off.
    if (subject->skin) {
        const Vec3 middle = vertexBounds(pose, pose.of(subject->id)).center();
        const auto distance = [&](NodeId id) {
            return id == noNode ? HUGE_VAL : (pose.of(id).origin() - middle).norm();
        };
        const Node* joint = call.document.find(std::ranges::min(subject->skin->joints, {}, distance));
        subject = joint ? joint : subject;
    }
    if (subject->id == camera.node->id || cameraOf(camera, {1, 1}).orthographic
        || !call.document.isEditable(camera.node->id)) {
        throw Error(subject->id == camera.node->id
                        ? QString("Select what the camera is to focus on")
                        : QString("“%1” is orthographic, locked or hidden").arg(camera.node->name));
    }
    call.report =
        QString("“%1” keeps “%2” sharp. Its F-stop sets how soft the rest is").arg(camera.node->name, subject->name);
    setValue(call.document, call.context, {camera.node->id, Property::FocusNode}, scalarValue(subject->id));
    if (!camera.values.flag(Property::FStop)) {
        storeForClip(call.document, call.clip, {camera.node->id, Property::FStop}, scalarValue(shallowStop));
    }
}

void declareCameraGuides(OperationTable& table)
{
    const QString menu = "View/Camera Guides";
    for (const auto& [id, label, property] : {std::tuple("guides.thirds", "Thirds", Property::GuideThirds),
                                              std::tuple("guides.safe", "Safe Frames", Property::GuideSafe)}) {
        const Address address{0, property};
        table.push_back(
            {.id = id,
             .label = label,
             .summary = infoOf(property).help,
             .menu = menu,
             .group = 1,
             .synonyms = "composition guides",
             .parameters = {switchParameter()},
             .checked = [address](const Query& query) { return query.editor.pose().scene.flag(address.property); },
             .run =
                 [address](Call& call) {
                     setValue(call.document, call.context, address, scalarValue(int(switchesOn(call))));
                 }});
    }
    table.push_back({.id = "guides.mask",
                     .label = "Aspect Mask…",
                     .summary = infoOf(Property::GuideMask).help,
                     .menu = menu,
                     .group = 1,
                     .synonyms = "letterbox crop gate ratio",
                     .help = "Darkens what a crop to this shape would lose, such as 2.39 to 1, 4 to 3 or 9 to 16. A "
                             "width of 0 removes it.",
                     .parameters = {parameter::number("width", "Width", {}, {.minimum = 0, .lowestText = "None"}),
                                    parameter::number("height", "Height", 1, positiveNumber)},
                     .propose =
                         [](const Query& query, Form& form) {
                             const double now = query.editor.pose().scene.number(Property::GuideMask);
                             form["width"].value = now > 0 ? now : 2.39;
                         },
                     .run =
                         [](Call& call) {
                             setValue(call.document, call.context, {0, Property::GuideMask},
                                      scalarValue(call.number("width") / call.number("height")));
                         }});
}

bool hasFloor(const Query& query)
{
    return query.editor.pose().scene.flag(Property::FloorShadow);
}

void toggleFloor(Call& call)
{
    setValue(call.document, call.context, {0, Property::FloorShadow}, scalarValue(hasFloor(call) ? 0 : 0.8));
    // Feet may sink a little, but a model that is centred on the origin would be cut in two.
    const Box3 box = vertexBounds(call.editor.pose());
    if (!hasFloor(call) && !call.editor.pose().scene.flag(Property::FloorHeight) && !box.isEmpty()
        && box.min().y() < -0.2 * box.sizes().y()) {
        setValue(call.document, call.context, {0, Property::FloorHeight}, scalarValue(box.min().y()));
    }
}

} // namespace

void declareCameras(OperationTable& table)
{
    const Need camera =
        need::activeNode("Select a camera first", [](const Node& node) { return node.type == NodeType::Camera; });
    const Parameter position =
        parameter::vector("position", "Where the view looks from", numberList(Vec3(0, 1, 6))).hidden();
    const Parameter rotation =
        parameter::vector("rotation", "Its XYZ angles; at zero it looks down −Z", numberList(Vec3::Zero())).hidden();
    table.push_back(
        {.id = "add.cameraFromView",
         .label = "Camera from View",
         .summary = "Add a camera that sees what the view sees",
         .menu = "Add",
         .group = 2,
         .step = "Add camera",
         .parameters = {position, rotation, parameter::flag("orthographic", "Orthographic").hidden(),
                        parameter::number("height", "Units seen from bottom to top; in perspective, one unit ahead", 1,
                                          positiveNumber)
                            .hidden(),
                        parameter::number("near", "Near", 0.1, positiveNumber).hidden(),
                        parameter::number("far", "Far", 1000, positiveNumber).hidden()},
         .run = [](Call& call) {
             call.selection = {{addCameraFromView(call.document,
                                                  {viewToWorld(call), call.flag("orthographic"), call.number("height"),
                                                   call.number("near"), call.number("far")})}};
         }});
    const auto cut = [](Call& call) { cutTo(call.document, call.context, call.selection.active()); };
    table.push_back({.id = "camera.cut",
                     .label = "Film with Selected Camera from Here",
                     .summary = "Make a camera cut at the playhead",
                     .menu = "Node/Camera",
                     .group = 4,
                     .step = "Cut to camera",
                     .needs = camera,
                     .run = cut});
    table.push_back({.id = "camera.use",
                     .label = "Make Scene Camera",
                     .summary = "Render through the selected camera. With auto-key, it is a cut",
                     .menu = "Node/Camera",
                     .group = 4,
                     .keys = {"Ctrl+0"},
                     .synonyms = "active camera",
                     .step = "Set camera",
                     .needs = camera,
                     .run = [](Call& call) {
                         setValue(call.document, call.context, {0, Property::Camera},
                                  scalarValue(call.selection.active()));
                     }});
    table.push_back(
        {.id = "camera.align",
         .label = "Move Camera to View",
         .summary = "Put the selected camera, or else the scene's, where the view looks from",
         .menu = "Node/Camera",
         .group = 4,
         .keys = {"Ctrl+Alt+0"},
         .step = "Move camera",
         .parameters = {position, rotation},
         .needs = {"It takes a 3D scene that has a camera",
                   [](const Query& query) { return query.editor.pose().camera() && !query.editor.isFlat(); }},
         .run = moveCameraToView});
    const auto hasCamera = [](const Query& query) { return query.editor.pose().camera() != nullptr; };
    table.push_back(
        {.id = "camera.steer",
         .label = "Steer Camera",
         .summary = "Orbit, pan, dolly or roll the scene's camera, as a view that is locked to it does",
         .step = "Move camera",
         .parameters = {parameter::vector("turn", "Degrees of pitch, yaw and roll", numberList(Vec3::Zero())),
                        parameter::vector("pivot", "What it swings round; by default, the selection"),
                        parameter::vector("slide", "Along its own axes", numberList(Vec3::Zero())),
                        parameter::number("zoom", "For an orthographic camera", 1, positiveNumber)},
         .needs = {"The scene has no camera. Choose Add ▸ Camera from View", hasCamera},
         .run = steerSceneCamera});
    table.push_back(
        {.id = "camera.focus",
         .label = "Focus on Selected",
         .summary = "Have the scene's camera keep this node sharp, with depth of field",
         .menu = "Node/Camera",
         .group = 4,
         .synonyms = "depth of field dof rack",
         .needs = {"Select a node in a scene that has a camera",
                   [hasCamera](const Query& query) { return hasCamera(query) && need::nodes().holds(query); }},
         .run = focusOnSelection});
    declareCameraGuides(table);
    table.push_back({.id = "cut.add",
                     .label = "Cut to Selected Camera",
                     .summary = "Film with it from the playhead on. Drag the cut in the timeline to move it",
                     .menu = "Time/Camera Cuts",
                     .group = 3,
                     .keys = {"Alt+X"},
                     .synonyms = "shot sequencer bind camera",
                     .step = "Cut to camera",
                     .run = [camera, cut](Call& call) {
                         if (!camera.holds(call)) {
                             throw Error("Select the camera to cut to");
                         }
                         cut(call);
                     }});
    table.push_back({.id = "cut.delete",
                     .label = "Delete Cut",
                     .summary = "Delete the last cut up to the playhead",
                     .menu = "Time/Camera Cuts",
                     .group = 3,
                     .needs = {"This clip has no cuts",
                               [](const Query& query) { return query.editor.clip().channel(cutChannel) != nullptr; }},
                     .run = [](Call& call) {
                         const auto frame = cutAt(call.currentClip(), call.context.frame);
                         if (!frame) {
                             throw Error("There is no cut at or before frame " + formatNumber(call.context.frame));
                         }
                         removeCut(call.document, call.clip, *frame);
                     }});
    table.push_back({.id = "view.floorShadow",
                     .label = "Floor Shadow",
                     .summary = "An unseen floor that darkens as things near it, in renders too. With nothing "
                                "selected, the inspector has its height",
                     .menu = "View/Shading",
                     .group = 4,
                     .synonyms = "shadow catcher ground plane",
                     .needs = {"A 2D scene has no floor", [](const Query& query) { return !query.editor.isFlat(); }},
                     .checked = hasFloor,
                     .run = toggleFloor});
}

} // namespace keyarc
