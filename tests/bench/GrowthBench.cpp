// Runs every operation, and saving, loading and each export, on a scene and on one ten times its size. It lists the
// work whose cost grows faster than that, and then exits with 1. docs/performance.md explains the figures.

#include "core/base/Parallel.h"
#include "core/base/System.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Nodes.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/ops/Operation.h"
#include "core/ops/SceneEditor.h"
#include "tests/bench/Preparations.h"
#include "tests/bench/Production.h"
#include "tests/bench/Timing.h"
#include "tests/support/Samples.h"
#include "widgets/media/Codecs.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <iostream>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace keyarc;
using namespace keyarc::bench;

namespace {

/// Ten times the work takes more than ten times as long once it leaves the processor's caches.
constexpr double mostGrowth = 25;
constexpr double shortest = 0.008; // Seconds. A quicker run counts as this.

struct Dimension {
    QString name;
    int copies;
    CharacterSize character;
};

const std::array<std::array<Dimension, 2>, 3> dimensions{{
    {{{"nodes", 10, {48, 32, 600, 2}}, {"nodes", 100, {48, 32, 600, 2}}}},
    {{{"frames", 1, {480, 32, 600, 2}}, {"frames", 1, {4800, 32, 600, 2}}}},
    {{{"vertices", 1, {48, 32, 30'000, 2}}, {"vertices", 1, {48, 32, 300'000, 2}}}},
}};

/// What is selected in every copy, by the start of its name. The last is the active node.
const QList<QStringList> selections{{""},
                                    {"Crate"},
                                    {"LeftFoot"},
                                    {"LeftHand"},
                                    {"Hips"},
                                    {"Body"},
                                    {"Cape"},
                                    {"Tail"},
                                    {"Track"},
                                    {"Car"},
                                    {"Cage"},
                                    {"Star"},

                                    {"Eye"},
                                    {"Switch"},
                                    {"Badge"},
                                    {"Crate", "Track"},
                                    {"Crate", "Car"},
                                    {"Star", "Badge"},
                                    {"Crate", "Cage"},
                                    {"Crate", "Tail"},
                                    {"Star", "Tail"}};

Document propsFor(int frames)
{
    Document props = test::sceneOf(R"("version": 2, "fps": 30, "nodes": [
        {"id": "Crate", "type": "cube"}, {"id": "Track", "type": "path", "points": [[0, 0, 0], [2, 1, 0], [3, 0, 2]]},
        {"id": "Car", "type": "cone", "route": {"path": "Track"}}, {"id": "Cage", "type": "lattice"},
        {"id": "Root", "type": "joint", "position": [0, 2, 1]},
        {"id": "Middle", "type": "joint", "parent": "Root", "position": [0, -0.5, 0.1]},
        {"id": "Tail", "type": "joint", "parent": "Middle", "position": [0, -0.5, -0.1]},
        {"id": "Eye", "type": "camera"}, {"id": "Switch", "type": "slot", "drawing": "Star"},
        {"id": "Star", "type": "star", "parent": "Switch"}, {"id": "Badge", "type": "ellipse", "parent": "Switch"}])");
    Clip& clip = props.clips.front().edit();
    clip.start = 0;
    clip.end = frames;
    const auto key = [&](const QString& name, Property property, int axis, double amount) {
        test::Pairs keys;
        for (int frame = 0; frame <= frames; frame += 6) {
            keys.emplace_back(
                frame, property == Property::Progress ? double(frame) / frames : amount * std::sin(0.1 * frame + axis));
        }
        clip.channels[{{test::idOf(props, name), property, axis}}] = {test::curveOf(keys)};
    };
    key("Crate", Property::Position, 0, 1);
    key("Crate", Property::Position, 1, 1);
    key("Crate", Property::Rotation, 1, 40);
    key("Car", Property::Progress, 0, 1);
    key("Root", Property::Rotation, 0, 20);
    key("Star", Property::Rotation, 2, 30);
    return props;
}

/// Copies of a character and some props, with a second clip, a layer and a marker.
Document sceneOfSize(const Dimension& size)
{
    const Document character = riggedCharacter(size.character);
    const Document props = propsFor(size.character.frames);
    Document scene{.fps = character.fps};
    scene.clips.front().edit() = {.name = "Main", .start = 0, .end = character.clips.front()->end};
    for (int copy = 0; copy < size.copies; ++copy) {
        addCopy(scene, character, {2.0 * copy, 0, 0});
        addCopy(scene, props, {2.0 * copy, 0, -3});
    }
    SceneEditor editor;
    editor.open(std::move(scene));
    Progress unwatched;
    editor.setFrame(12);
    editor.apply("marker.add", {}, unwatched);
    editor.apply("clip.duplicate", {}, unwatched);
    editor.apply("layer.add", {}, unwatched);
    return editor.document();
}

void choose(SceneEditor& editor, const QStringList& names)
{
    std::vector<NodeId> nodes;
    for (const QString& name : names) {
        const QRegularExpression pattern(name.isEmpty() ? name : '^' + name + R"(( \d+)?$)");
        for (const Shared<Node>& node : editor.document().nodes) {
            node->name.contains(pattern) ? nodes.push_back(node->id) : void();
        }
    }
    editor.select(nodes);
    editor.selectKeys(keysBetween(editor.clip(), editor.selectedChannels(), -HUGE_VAL, HUGE_VAL));
}

/// Processor seconds for the work, in a process of its own. None if it was refused, and infinity if it ran past
/// `limit`.
std::optional<double> timeApart(const std::function<void()>& prepare, const std::function<void()>& work, double limit)
{
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0, "no pipe");
    if (fork() == 0) {
        try {
            prepare();
            const itimerval alarm{{}, {std::lround(std::floor(limit)), std::lround(std::fmod(limit, 1) * 999'999)}};
            setitimer(ITIMER_PROF, &alarm, nullptr);
            const std::clock_t start = std::clock();
            work();
            const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            _exit(write(ends[1], &seconds, sizeof seconds) < 0 ? 1 : 0);
        } catch (const Error&) {
            _exit(0);
        }
    }
    close(ends[1]);
    double seconds = 0;
    const bool told = read(ends[0], &seconds, sizeof seconds) > 0;
    close(ends[0]);
    int status = 0;
    wait(&status);
    return told ? std::optional(seconds) : status == 0 ? std::nullopt : std::optional(HUGE_VAL);
}

class Survey {
public:
    Survey(const std::array<Dimension, 2>& sizes, const QString& only)
        : m_dimension(sizes[0].name)
        , m_only(only)
    {
        for (const int size : {0, 1}) {
            m_editors[size].open(sceneOfSize(sizes[size]));
            m_editors[size].setFrame(12);
            (void)m_editors[size].pose();
            QDir().mkdir(folderFor(m_editors[size]).path());
            writeInputs(folderFor(m_editors[size]), sizes[size].character.frames);
        }

        qputenv("XDG_CONFIG_HOME", QFile::encodeName(m_folder.path())); // For presets and templates.
    }

    /// False if anything grows too fast.
    bool run()
    {
        timeFiles();
        QStringList refused;
        for (const Operation& operation : operations()) {
            if (operation.id.contains(m_only) && !timeOperation(operation)) {
                refused << operation.id;
            }
        }
        std::cout << m_dimension.toStdString() << ": " << m_timed << " runs, " << m_steep
                  << " too steep. Nothing to act on: " << refused.join(' ').toStdString() << '\n';
        return m_steep == 0;
    }

private:
    using Step = std::function<void(SceneEditor&)>;

    [[nodiscard]] QDir folderFor(const SceneEditor& editor) const
    {
        return m_folder.filePath(&editor == m_editors.data() ? "small" : "large");
    }

    /// False if it is refused at the smaller size.
    bool compare(const QString& name, const Step& prepare, const Step& work)
    {
        const auto timeOn = [&](int size, double limit) {
            return timeApart([&] { prepare(m_editors[size]); }, [&] { work(m_editors[size]); }, limit);
        };
        const auto small = timeOn(0, 60);
        // Binding weighs each chosen mesh against each chosen joint, so its job grows with both.
        const double pairs = m_dimension == "nodes" && name.startsWith("skin.bind ") ? 10 : 1;
        const double allowed = pairs * mostGrowth * std::max(small.value_or(0), shortest);
        const auto large = small ? timeOn(1, 4 * allowed) : std::nullopt;
        if (small && large) {
            ++m_timed;
            m_steep += *large > allowed ? 1 : 0;
            std::cout << QString("%1 %2 %3 s %4 s %5×%6")
                             .arg(m_dimension, -9)
                             .arg(name, -44)
                             .arg(*small, 7, 'f', 3)
                             .arg(*large, 7, 'f', 3)
                             .arg(*large / std::max(*small, shortest), 5, 'f', 1)
                             .arg(*large > allowed ? "  too steep" : "")
                             .toStdString()
                      << '\n';
        }
        return small.has_value();
    }

    void timeFiles()
    {
        for (const QString extension : {"keyarc", "glb", "fbx", "bvh", "obj"}) {
            const auto pathFor = [&](const SceneEditor& editor) {
                return folderFor(editor).filePath("scene." + extension);
            };
            const auto write = [&](SceneEditor& editor) {
                Progress unwatched;
                extension == "keyarc" ? saveFile(editor.document(), pathFor(editor))
                                      : void(exportFile(editor.document(), pathFor(editor), {}, unwatched));
            };
            if (("files." + extension).contains(m_only) && compare("write " + extension, [](SceneEditor&) {}, write)) {
                compare(
                    "open " + extension, [](SceneEditor&) {},
                    [&](SceneEditor& editor) { editor.open(loadFile(pathFor(editor)).document); });
            }
        }
    }

    /// With everything selected, and with the first other selection that it accepts.
    bool timeOperation(const Operation& operation)
    {
        int accepted = 0;
        for (const QStringList& names : selections) {
            Arguments arguments;
            const auto prepare = [&](SceneEditor& editor) {
                operation.id.startsWith("layer.") ? editor.setLayer(editor.clip().layers.back().id) : void();
                choose(editor, names);
                arguments = prepareFor(operation, editor, folderFor(editor));
            };
            const auto work = [&](SceneEditor& editor) {
                Progress unwatched;
                editor.apply(operation.id, arguments, unwatched);
                (void)editor.pose();
            };
            const QString chosen = names.front().isEmpty() ? "all" : names.join(" and ");
            if (compare(operation.id + " on " + chosen, prepare, work) && ++accepted == 2) {
                break;
            }
        }
        return accepted > 0;
    }

    QString m_dimension;
    QRegularExpression m_only;
    QTemporaryDir m_folder;
    std::array<SceneEditor, 2> m_editors;
    int m_timed = 0;
    int m_steep = 0;
};

} // namespace

/// The arguments are patterns for the dimensions and for the operations' ids.
int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    std::cout << std::unitbuf;
    keepFreedMemory();
    lendPictureCodec();
    limitThreads(1); // Other threads would not survive a fork.
    bool linear = true;
    for (const auto& sizes : dimensions) {
        if (sizes[0].name.contains(QRegularExpression(QCoreApplication::arguments().value(1)))) {
            linear = Survey(sizes, QCoreApplication::arguments().value(2)).run() && linear;
        }
    }
    return linear ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
