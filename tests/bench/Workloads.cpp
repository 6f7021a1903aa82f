#include "tests/bench/Workloads.h"

#include "core/base/Parallel.h"
#include "core/edit/deform/Lattices.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Files.h"
#include "core/scene/ControlGrid.h"
#include "core/view/Trail.h"
#include "tests/bench/Timing.h"

#include <QTemporaryDir>
#include <numeric>
#include <random>

namespace keyarc::bench {
namespace {

constexpr int framesPerRepeat = 48;
constexpr int repeats = 5;
constexpr int fileRepeats = 3;
constexpr int pathFrames = 240;

std::vector<double> framesFrom(double first, int count)
{
    std::vector<double> frames(count);
    std::iota(frames.begin(), frames.end(), first);
    return frames;
}

NodeId idOf(const Document& document, const QString& name)
{
    const Node* node = document.findByName(name);
    require(node != nullptr, "the workload has no node named " + name);
    return node->id;
}

/// Plays a scene as the editor does: one evaluator, one pose written over, and every deformed surface worked out in
/// full.
class Player {
public:
    Player(Document document, const QString& probe)
        : m_evaluator(std::move(document), 0)
        , m_probe(idOf(m_evaluator.document(), probe))
    {
        (void)pointAt(m_evaluator.clip().start);
    }

    [[nodiscard]] const Document& document() const { return m_evaluator.document(); }

    [[nodiscard]] Surface surfaceAt(double frame)
    {
        m_evaluator.evaluateInto(m_pose, frame, frame);
        return surfaceOf(m_pose, m_pose.of(m_probe));
    }

    [[nodiscard]] Vec3 pointAt(double frame)
    {
        const Surface surface = surfaceAt(frame);
        return surface.deformed ? surface.toWorld * Vec3(surface.positions().rightCols<1>().cast<double>())
                                : m_pose.of(m_probe).origin();
    }

    /// Milliseconds a frame. Each result is then checked against one that shares none of the evaluator's work.
    [[nodiscard]] QJsonObject time(const std::function<std::vector<double>()>& choose)
    {
        std::vector<double> frames;
        std::vector<Vec3> points(framesPerRepeat);
        const QJsonObject figures = measure(
            [&] { std::ranges::transform(frames, points.begin(), [this](double frame) { return pointAt(frame); }); },
            repeats, 1000.0 / framesPerRepeat, [&] { frames = choose(); });
        require(std::ranges::adjacent_find(points) == points.end(), "the probe did not move on every frame");
        for (int index = 0; index < framesPerRepeat; ++index) {
            require((points[index] - plainPointAt(frames[index])).norm() < 1e-4,
                    QString("frame %1 is wrong").arg(frames[index]));
        }
        return figures;
    }

private:
    /// Curve by curve, and matrix by matrix.
    [[nodiscard]] Affine plainWorld(NodeId id, double frame) const
    {
        if (id == noNode) {
            return Affine::Identity();
        }
        const PropertyValues values = plainValues(id, frame);
        return plainWorld(document().node(id).parent, frame) * values.rest()
            * Eigen::Translation3d(values.vector(Property::Position)) * values.rotation()
            * Eigen::Scaling(values.vector(Property::Scale));
    }

    [[nodiscard]] PropertyValues plainValues(NodeId id, double frame) const
    {
        PropertyValues values = document().node(id).values;
        for (const auto& [channelId, channel] : m_evaluator.clip().channels.ofNode(id)) {
            values.set(channelId.address.property, channelId.address.index, evaluate(channel.curve, frame));
        }
        return values;
    }

    /// In doubles, from the definitions.
    [[nodiscard]] Vec3 plainPointAt(double frame) const
    {
        const Node& node = document().node(m_probe);
        if (!node.skin && node.lattices.empty()) {
            return plainWorld(m_probe, frame).translation();
        }
        const Eigen::Index last = node.mesh->positions.cols() - 1;
        const Vec3 rest = node.mesh->positions.col(last).cast<double>();
        Vec3 point = Vec3::Zero();
        if (node.skin) {
            for (int influence = 0; influence < node.mesh->joints.rows(); ++influence) {
                const int joint = node.mesh->joints(influence, last);
                point += node.mesh->weights(influence, last)
                    * (plainWorld(node.skin->joints[joint], frame) * node.skin->inverseBinds[joint] * rest);
            }
            return point;
        }
        const Node& lattice = document().node(node.lattices.front());
        const PropertyValues values = plainValues(lattice.id, frame);
        const Affine box = plainWorld(lattice.id, frame) * values.geometry();
        const Vec3 unit = (box.inverse() * rest).array() + 0.5;
        const ControlGrid grid = controlGridOf(lattice.type, values);
        for (int index = 0; index < grid.size(); ++index) {
            double weight = 1;
            for (int axis = 0; axis < 3; ++axis) {
                weight *= grid.basisAlong(axis).table(unit.segment<1>(axis))(0, grid.placeOf(index)[axis]);
            }
            point += weight * values.vector(Property::Offsets, index);
        }
        return rest + box.linear() * point;
    }

    Evaluator m_evaluator;
    NodeId m_probe;
    Pose m_pose;
};

void timeFiles(Player& player, const QString& probe, QJsonObject& figures)
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("scene.keyarc");
    figures["save_s"] =
        measure([&] { saveFile(player.document(), path); }, fileRepeats, 1, [&] { QFile::remove(path); });
    std::optional<Player> loaded;
    figures["load_s"] =
        measure([&] { loaded.emplace(loadFile(path).document, probe); }, fileRepeats, 1, [&] { loaded.reset(); });
    figures["keyarc_mib"] = rounded(static_cast<double>(QFileInfo(path).size()) / (1 << 20));
    require(loaded && loaded->pointAt(7) == player.pointAt(7) && loaded->pointAt(100) == player.pointAt(100)
                && loaded->document().clips.front()->channels == player.document().clips.front()->channels,
            "the loaded scene differs from the saved one");
}

/// The character's mesh, without its skin, in a 4×4×4 lattice with every point keyed.
Document latticed(const QDir& folder, GridBasis basis)
{
    Document document;
    Node body = *loadFile(folder.filePath("character.glb")).document.findByName("body");
    body.id = 1;
    body.skin.reset();
    document.nodes.emplace_back(body);
    const Pose pose = Evaluator(document, 0).evaluate(0);
    const NodeId lattice = addLattice(document, pose, {&body.id, 1});
    PropertyValues& values = document.editNode(lattice).values;
    layOut(NodeType::Lattice, {{4, 4, 4}, basis}, values);
    values.setVector(Property::Size, 1.05 * vertexBounds(pose).sizes());
    for (const Address& address : document.addressesOf(lattice, Property::Offsets)) {
        const int phase = address.index / 3 + address.index % 3;
        std::vector<Key> keys;
        for (int frame = 0; frame <= pathFrames; frame += 10) {
            keys.push_back(
                {double(frame), scalarValue(0.2 / 3 * std::sin(0.07 * frame + phase))}); // The box is three cells wide.
        }
        document.clips.front().edit().channels[{address}] = {{KeyList(CurveKind::Scalar, keys)}};
    }
    return document;
}

/// `run` gives a result, which must not depend on the threads.
template <class Run>
QJsonObject speedUpOf(const Run& run, double unit)
{
    std::array<double, 2> best{HUGE_VAL, HUGE_VAL};
    std::array<decltype(run()), 2> results;
    for (int repeat = 0; repeat < 4 * repeats; ++repeat) {
        const int second = repeat % 2;
        limitThreads(1 + second);
        best[second] = std::min(best[second], unit * secondsFor([&] { results[second] = run(); }));
    }
    require(results[0] == results[1], "two threads gave another result than one");
    return {{"one_ms", rounded(best[0])}, {"two_ms", rounded(best[1])}, {"speed_up", rounded(best[0] / best[1])}};
}

QJsonObject deformingSpeedUp(Document document)
{
    Player player(std::move(document), "body");
    return speedUpOf(
        [&] {
            Surface last;
            for (int frame = 0; frame < framesPerRepeat; ++frame) {
                last = {};
                last = player.surfaceAt(frame);
            }
            return std::pair(last.positions(), last.normals());
        },
        1000.0 / framesPerRepeat);
}

} // namespace

QJsonObject timeWorkload(const QDir& folder, const QString& name, const QString& probe)
{
    const auto import = [&] { return Player(loadFile(folder.filePath(name + ".glb")).document, probe); };
    std::optional<Player> player = import();
    QJsonObject figures{{"import_peak_mib", peakMiB()}};
    figures["import_s"] = measure([&] { player = import(); }, fileRepeats, 1, [&] { player.reset(); });

    Player& ready = player.value();
    std::vector<double> all = framesFrom(0, static_cast<int>(ready.document().clips.front()->end) + 1);
    std::mt19937 random(1);
    const auto scrubbed = [&](double shift) {
        std::ranges::shuffle(all, random);
        std::vector<double> frames(all.begin(), all.begin() + framesPerRepeat);
        std::ranges::for_each(frames, [&](double& frame) { frame += shift; });
        return frames;
    };
    figures["play_ms"] = ready.time([] { return framesFrom(0, framesPerRepeat); });
    figures["scrub_ms"] = ready.time([&] { return scrubbed(0); });
    // Whole frames fall on the keys of dense motion, which is the easy case.
    figures["play_between_ms"] = ready.time([] { return framesFrom(0.5, framesPerRepeat); });
    figures["scrub_between_ms"] = ready.time([&] { return scrubbed(0.5); });
    timeFiles(ready, probe, figures);
    return figures;
}

QJsonObject timeMotionPath(const QDir& folder)
{
    Player player(loadFile(folder.filePath("crowd.glb")).document, "chain0_9");
    const Document& document = player.document();
    const NodeId tip = idOf(document, "chain0_9");
    Trail trail;
    const QJsonObject seconds = measure(
        [&] {
            const Tracer tracer(trailExcerpt(document, 0, tip, TrailSpace::World), tip, TrailSpace::World);
            trail =
                traceTrail(tracer, tip, driversOf(document, 0, baseLayer, tip, TrailSpace::World), {0, pathFrames - 1});
        },
        repeats, 1, [&] { trail = {}; });
    require(trail.dots.size() >= pathFrames, "the trail is too short");
    for (const Trail::Mark& dot : trail.dots) {
        require((dot.point - player.pointAt(dot.grip.frame)).norm() < 1e-9, "the trail differs from playback");
    }
    return {{"points", static_cast<int>(trail.dots.size())}, {"calculate_s", seconds}};
}

QJsonObject timeLattice(const QDir& folder)
{
    Player linear(latticed(folder, GridBasis::Linear), "body");
    Player smooth(latticed(folder, GridBasis::BSpline), "body");
    require(linear.pointAt(7) != smooth.pointAt(7), "the two bases gave the same result");
    const auto played = [] { return framesFrom(0, framesPerRepeat); };
    return {{"vertices", static_cast<int>(linear.surfaceAt(0).positions().cols())},
            {"linear_ms", linear.time(played)},
            {"bspline_ms", smooth.time(played)}};
}

QJsonObject timeThreads(const QDir& folder)
{
    const Evaluator crowd(loadFile(folder.filePath("crowd.glb")).document, 0);
    const std::vector<double> frames = framesFrom(0, pathFrames);
    const auto sample = [&] {
        std::vector<Vec3> sums(frames.size(), Vec3::Zero());
        crowd.evaluateEach(frames, [&](std::size_t index, const Pose& pose) {
            std::ranges::for_each(pose.nodes, [&](const NodePose& node) { sums[index] += node.origin(); });
        });
        return sums;
    };
    return {{"skinning", deformingSpeedUp(loadFile(folder.filePath("character.glb")).document)},
            {"linear_lattice", deformingSpeedUp(latticed(folder, GridBasis::Linear))},
            {"bspline_lattice", deformingSpeedUp(latticed(folder, GridBasis::BSpline))},
            {"many_samples", speedUpOf(sample, 1000)}};
}

} // namespace keyarc::bench
