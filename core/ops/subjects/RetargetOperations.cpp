#include "core/edit/motion/Retargeting.h"
#include "core/edit/rig/HumanoidRig.h"
#include "core/io/Converting.h"
#include "core/ops/subjects/MotionSubjects.h"

#include <QDir>

namespace keyarc {
namespace {

/// The results of one run, which may hold many clips.
class RetargetRun {
public:
    RetargetRun(Call& call, const RetargetSettings& settings)
        : m_call(call)
        , m_settings(settings)
        , m_target(measureCharacter(call.document, call.clip, requireHumanoid(call.state)))
    {
        storeHumanoid(call.document, m_target.map);
    }

    /// A clip that fails leaves the scene as it was.
    void add(const Document& from, const Humanoid& map, int clip)
    {
        Document changed = m_call.document;
        Retargeted result = retarget(changed, m_target, from, map, clip, m_settings, m_call.progress);
        m_call.document = std::move(changed);
        m_keyed = {m_keyed.keys + result.keyed.keys, m_keyed.plants + result.keyed.plants};
        m_baked += result.bakedKeys;
        m_rates.insert(from.fps);
        m_touches += result.touches;
        m_slide = std::max(m_slide, result.slide);
        if (result.limbError) {
            m_limbError = m_limbError.value_or(Vec2::Zero()).cwiseMax(*result.limbError);
        }
        if (m_clips++ == 0) {
            m_first = std::move(result);
        }
    }

    [[nodiscard]] int clips() const { return m_clips; }

    /// Shows the first new clip, and reports on all of them.
    void finish(bool previews)
    {
        EditorState& state = m_call.state;
        state = {state.document, {state.selection.nodes}, m_first.clip};
        m_call.outcome.frame = 0;
        const ReferencePose& reference = m_first.source.physique.reference;
        QStringList lines{m_clips > 1 ? "Retargeted " + counted(m_clips, "clip")
                                      : QString("Retargeted “%1”, at %2 times its size%3%4")
                                            .arg(state.document.clips[m_first.clip]->name,
                                                 QString::number(m_target.leg / m_first.source.physique.leg, 'g', 3),
                                                 m_first.uprighted ? ", set upright" : "",
                                                 reference.isFrame ? ", measured on a frame of its motion" : "")};
        if (m_limbError) {
            lines << QString("Limbs are %1° from the source’s on average, and %2° at most")
                         .arg(formatNumber(m_limbError->x(), 1), formatNumber(m_limbError->y(), 1));
            lines << QString("%1 and %2 kept; standing feet slide by %3")
                         .arg(counted(m_keyed.plants, "plant"), counted(m_touches, "hand contact"),
                              percentOfLeg(m_slide));
        } else {
            lines << "One of the two is not a humanoid, so chains turn from their rest poses, and no feet are planted";
        }
        lines << QString("%1, or %2% of a key on every frame")
                     .arg(counted(m_keyed.keys, "key"), formatNumber(100.0 * m_keyed.keys / m_baked, 0));
        m_call.report.prepend(lines.join(". ") + remarkOnRates(m_call, m_rates) + (m_call.report.isEmpty() ? "" : "."));
        if (previews) {
            showSourceBeside(m_call.outcome.preview.emplace(state).document, m_target, m_first);
        }
    }

private:
    Call& m_call;
    RetargetSettings m_settings;
    Physique m_target;
    Retargeted m_first;
    int m_clips = 0;
    KeyedCharacter m_keyed;
    double m_baked = 0;
    std::set<double> m_rates;
    int m_touches = 0;
    double m_slide = 0;
    std::optional<Vec2> m_limbError; ///< The worst of the clips' means, and the worst of all.
};

std::vector<int> keyedClips(const Document& document)
{
    std::vector<int> clips;
    std::ranges::copy_if(std::views::iota(0, static_cast<int>(document.clips.size())), std::back_inserter(clips),
                         [&](int clip) { return document.clips[clip]->hasMotion(); });
    return clips;
}

Document sourceScene(const InputFile& file, bool alone)
{
    Document scene = file.scene ? *file.scene : loadFile(file.path).document;
    // A capture's one clip has no name, or that of the program which wrote it.
    const std::vector<int> keyed = keyedClips(scene);
    if (const QString name = QFileInfo(file.path).completeBaseName().trimmed(); !name.isEmpty() && keyed.size() == 1) {
        const QString own = scene.clips[keyed.front()]->name;
        if (!alone || file.path.endsWith(".bvh", Qt::CaseInsensitive) || own.contains("mixamo.com")
            || own.startsWith("Take 0") || own.contains(name)) {
            scene.clips[keyed.front()].edit().name = name;
        }
    }
    return scene;
}

Humanoid sourceMap(const Query& query, const Document& scene)
{
    const std::vector<Humanoid> found = humanoidsOf(scene);
    Humanoid map = query.has("source_preset") ? withEntries(scene, {}, readBoneMapPreset(query.text("source_preset")))
                                              : (found.empty() ? Humanoid() : found.front());
    map =
        withEntries(scene, map, query.has("source_bones") ? query.value("source_bones").toStringList() : QStringList());
    if (map.hips() == noNode) {
        throw Error("The source has no skeleton with two arms that stands on two legs. Map its bones by hand");
    }
    return map;
}

RetargetSettings settingsOf(const Query& query)
{
    const int up = query.choice("up");
    return {.up = up == 0 ? std::nullopt : std::optional(static_cast<UpAxis>(up - 1)),
            .reference = static_cast<ReferenceChoice>(query.choice("reference")),
            .referenceFrame = query.number("reference_frame"),
            .transfer = {query.number("arm_spacing"), query.number("hip_height") / 100},
            .contacts = query.flag("contacts"),
            .tolerance = toleranceOf(query)};
}

void retargetFolder(Call& call, RetargetRun& run, const QDir& folder)
{
    QFileInfoList files = folder.entryInfoList(QDir::Files, QDir::Name | QDir::IgnoreCase);
    files.removeIf([](const QFileInfo& file) { return !formatOf(file.fileName()); });
    for (int step = 0; const QFileInfo& file : std::as_const(files)) {
        call.progress.startStep(step++, static_cast<int>(files.size()));
        call.progress.report(0);
        try {
            const Document scene = sourceScene({file.filePath()}, false);
            const Humanoid map = sourceMap(call, scene);
            const std::vector<int> clips = keyedClips(scene);
            if (clips.empty()) {
                throw Error("It has no keys");
            }
            std::ranges::for_each(clips, [&](int clip) { run.add(scene, map, clip); });
        } catch (const Error& error) {
            call.report += QString("\nLeft out %1: %2")
                               .arg(file.fileName(), QString(error.message()).remove(file.filePath() + ": "));
            call.outcome.warns = true;
        }
    }
    if (run.clips() == 0) {
        throw Error("The folder has no capture that can be retargeted" + call.report);
    }
}

void retargetSource(Call& call)
{
    const InputFile file = call.file("source");
    RetargetRun run(call, settingsOf(call));
    if (!file.scene && QFileInfo(file.path).isDir()) {
        retargetFolder(call, run, QDir(file.path));
    } else {
        const Document scene = sourceScene(file, true);
        const Humanoid map = sourceMap(call, scene);
        const int chosen = call.integer("sourceClip");
        if (chosen >= std::ssize(scene.clips)) {
            throw Error(QString("The source has %1, numbered from 0").arg(counted(scene.clips.size(), "clip")));
        }
        const std::vector<int> clips = chosen < 0 ? keyedClips(scene) : std::vector{chosen};
        if (clips.empty()) {
            throw Error("The source has no keys");
        }
        for (int step = 0; const int clip : clips) {
            call.progress.startStep(step++, static_cast<int>(clips.size()));
            run.add(scene, map, clip);
        }
    }
    // Only the window reads the file beforehand.
    run.finish(file.scene != nullptr);
}

void proposeSource(const Query& query, Form& form)
{
    const auto scene = query.has("source") ? query.file("source").scene : nullptr;
    Parameter& clip = form["sourceClip"];
    clip.shown = scene && scene->clips.size() > 1;
    clip.choiceLabels = QStringList("All of them");
    for (const Shared<Clip>& each : scene ? scene->clips : std::vector<Shared<Clip>>()) {
        clip.choiceLabels << each->name;
    }
    form["source_bones"].shown = scene != nullptr;
}

} // namespace

bool retargetIfDifferent(Call& call, const Document& other)
{
    const auto ours = selectedHumanoid(call.state, humanoidsOf(call.document));
    const std::vector<Humanoid> theirs = ours ? humanoidsOf(other) : std::vector<Humanoid>();
    const std::vector<int> clips = keyedClips(other);
    if (!ours || !ours->isComplete() || theirs.empty() || clips.empty()
        || areOneSkeleton(call.document, *ours, other, theirs.front())) {
        return false;
    }
    RetargetRun run(call, {});
    for (int step = 0; const int clip : clips) {
        call.progress.startStep(step++, static_cast<int>(clips.size()));
        run.add(other, theirs.front(), clip);
    }
    run.finish(call.file().scene != nullptr);
    call.report.prepend("The skeletons differ. ");
    return true;
}

void declareRetargeting(OperationTable& table)
{
    table.push_back(
        {.id = "motion.retarget",
         .label = "Retarget…",
         .summary = "Add another character’s motion as a clip of this one, with planted feet and few keys",
         .menu = "Motion",
         .synonyms = "mocap capture mixamo bvh transfer animation",
         .help = "The source plays beside the result until you accept it.",
         .parameters =
             {parameter::other(ParameterType::File, "source", "A BVH, FBX, glTF or scene file, or a folder of them"),
              parameter::integer("sourceClip", "Source clip", 0, -1, 1e6),
              parameter::other(ParameterType::Names, "source_bones", "Source’s bones"),
              parameter::text("source_preset", "A saved map for the source").hidden(),
              parameter::choice("up", "Source’s up axis", "auto", {"auto", "y", "z", "x"}, {"Automatic"}),
              parameter::choice("reference", "Reference pose", "auto", {"auto", "rest", "frame"},
                                {"Automatic", "The source’s rest pose", "The source’s frame below"}),
              parameter::frames("reference_frame", "Reference frame", 0, 0, limits::frame),
              parameter::number("arm_spacing", "Arm spacing", 0,
                                {.step = 0.2, .decimals = 1, .unit = "°", .minimum = -45, .maximum = 60}),
              parameter::number("hip_height", "Hip height", 0,
                                {.step = 0.1, .decimals = 1, .unit = "% of a leg", .minimum = -50, .maximum = 50}),
              toleranceParameter(), parameter::flag("contacts", "Plant feet, and keep hands’ contacts", true)},
         .resting = false,
         .needs = needsNodes(),
         .propose = proposeSource,
         .run = retargetSource});
}

} // namespace keyarc
