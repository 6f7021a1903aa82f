// Times one step of a drag under a long flight, with springs: the edit, the new pose and the new trail. It prints the
// milliseconds as a JSON object. docs/performance.md explains the figures.
#include "core/base/Parallel.h"
#include "core/base/System.h"
#include "core/edit/nodes/Nodes.h"
#include "core/ops/SceneEditor.h"
#include "core/view/Trail.h"
#include "tests/bench/Timing.h"
#include "tests/support/Walker.h"

#include <QJsonDocument>
#include <iostream>

using namespace keyarc;
using namespace keyarc::test;

namespace {

constexpr int bodyJoints = 65;
constexpr int chains = 5;
constexpr int chainJoints = 6;

/// A humanoid of 65 joints, all of them keyed every ten frames, and five further chains that hang from its chest.
Document caped(std::vector<NodeId>& tops)
{
    Document document = figureOf({.fingers = true});
    const NodeId chest = partOf(document, "chest");
    while (std::ssize(document.nodes) < bodyJoints) {
        document.editNode(addNode(document, NodeType::Joint, "Face", partOf(document, "head")))
            .values.setVector(Property::Position, {0, 0.05, 0.05});
    }
    Clip& clip = document.clips[0].edit();
    clip.start = 0;
    clip.end = 140;
    for (const Shared<Node>& node : document.nodes) {
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<Key> keys;
            const double turn = node->id == partOf(document, "hips") && axis == 0 ? 6 : 0;
            for (int frame = 0; frame <= clip.end; frame += 10) {
                keys.push_back({double(frame),
                                scalarValue(turn * std::clamp(frame - 10, 0, 120)
                                            + 12 * std::sin(frame * 0.13 + node->id * 1.7 + axis))});
            }
            clip.channels[{{node->id, Property::Rotation, axis}}] = {{KeyList(CurveKind::Scalar, keys)}};
        }
    }
    for (int chain = 0; chain < chains; ++chain) {
        for (NodeId joint = 0, parent = chest; joint <= chainJoints; ++joint) {
            parent = addNode(document, NodeType::Joint, "Cape", parent);
            document.editNode(parent).values.setVector(
                Property::Position, joint == 0 ? Vec3(0.08 * (chain - 2), 0.15, -0.15) : Vec3(0, -0.15, 0));
            joint == 0 ? tops.push_back(parent) : void();
        }
    }
    return document;
}

} // namespace

int main()
{
    keepFreedMemory();
    std::vector<NodeId> tops;
    SceneEditor editor;
    editor.open(caped(tops));
    Progress progress;
    editor.select(tops);
    std::cerr << editor.apply("spring.add", {}, progress).toStdString() << '\n';
    std::cerr << editor.apply("flight.add", {{"start", 10}, {"end", 130}}, progress).toStdString() << '\n';
    editor.setFrame(70);

    const NodeId tip = editor.document().nodes.back()->id;
    const Address dragged{partOf(editor.document(), "leftUpperLeg"), Property::Rotation, 0};
    const auto partOfTrail = [&] { return trailExcerpt(editor.document(), 0, tip, TrailSpace::World); };
    Tracer tracer(partOfTrail(), tip, TrailSpace::World);
    editor.beginGesture();
    const auto step = [&, degrees = 0.0]() mutable {
        editor.preview([&](EditorState& state, const EditContext& context) {
            setKey(state.document, context, dragged, scalarValue(degrees -= 0.5));
        });
        (void)editor.pose();
        tracer = Tracer(partOfTrail(), tracer);
        bench::require(traceTrail(tracer, tip, {}, {0, 140}).dots.size() == 141, "The trail is short");
    };
    QJsonObject figures;
    for (const auto& [name, threads] : {std::pair("all_threads", 1024), std::pair("one_thread", 1)}) {
        limitThreads(threads);
        std::vector<double> times(101);
        std::ranges::generate(times, [&, run = std::function<void()>(step)] { return 1000 * bench::secondsFor(run); });
        std::ranges::sort(times);
        figures[name] = QJsonObject{{"median", bench::rounded(times[50])}, {"worst", bench::rounded(times.back())}};
    }
    std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
}
