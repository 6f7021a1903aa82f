#include "core/io/Export.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/base/Parallel.h"
#include "core/eval/Links.h"
#include "core/eval/rig/ReachScan.h"
#include "core/eval/rig/Symmetry.h"
#include "core/io/Events.h"
#include "core/io/Files.h"
#include "core/io/Losses.h"
#include "core/io/Writers.h"
#include "core/io/art/PlainArt.h"
#include "core/io/obj/Obj.h"
#include "core/scene/Units.h"
#include "core/sequence/Flattening.h"

#include <QDir>
#include <QFileInfo>
#include <QLocale>
#include <deque>
#include <numeric>

namespace keyarc {
namespace {

/// Two significant figures, without an exponent.
QString figureOf(double amount)
{
    const int decimals = amount > 0 && std::isfinite(amount) ? 1 - static_cast<int>(std::floor(std::log10(amount))) : 0;
    return std::isfinite(amount) ? formatNumber(amount, std::clamp(decimals, 0, 7)) : "missing";
}

QString placeOf(const Worst& worst)
{
    return QString("“%1”, frame %2 of “%3”").arg(worst.node, formatNumber(worst.frame, 2), worst.clip);
}

std::vector<ExportReport::Line> linesOf(const Fidelity& fidelity, const Tolerance& tolerance, Holds holds)
{
    std::vector<ExportReport::Line> lines;
    const auto add = [&](const QString& label, const Worst& worst, bool angular, const QString& otherwise = {}) {
        if (worst.amount >= 0) {
            const QString figure = figureOf(worst.amount);
            lines.push_back({label, figure + (angular ? "°" : " units"), figure == "0" ? QString() : placeOf(worst),
                             worst.amount <= (angular ? tolerance.degrees : tolerance.distance), worst});
        } else if (!otherwise.isEmpty() && holds != Holds::OneFrame) {
            lines.push_back({label, "none", otherwise});
        }
    };
    add("Worst joint error", fidelity.joint, false);
    add("Worst joint turn", fidelity.turn, true);
    add("Worst vertex error", fidelity.vertex, false);
    add("Foot slide", fidelity.slide, false, "nothing is planted");
    if (fidelity.slide.amount >= 0) {
        lines.back().place += QString(lines.back().place.isEmpty() ? "" : "; ") + "plants only";
    }
    add("Seam gap", fidelity.seam, false, "no clip is a cycle");
    add("Seam turn", fidelity.seamTurn, true);
    // A ball may bounce on the seam, so no tolerance applies to these.
    const auto addKink = [&](const QString& label, const SeamKink& kink, const QString& unit) {
        if (kink.worst.amount >= 0) {
            const QString figure = figureOf(kink.worst.amount);
            const QString place = placeOf(kink.worst) + (kink.jumps ? ", where it jumps" : "") + "; elsewhere up to "
                + figureOf(kink.elsewhere);
            lines.push_back({label, figure + unit, figure == "0" ? QString() : place, true, kink.worst, kink.jumps});
        }
    };
    addKink("Seam velocity", fidelity.seamVelocity, " units/frame");
    addKink("Seam turn rate", fidelity.seamTurnRate, "°/frame");
    return lines;
}

/// The feet that have no plant in a clip where the other side has one. Their slide cannot be measured.
QStringList unplantedFeet(const Document& document, std::span<const int> clips)
{
    QStringList names;
    for (const int index : clips) {
        const Clip& clip = *document.clips[index];
        std::set<NodeId> planted;
        std::ranges::transform(clip.plants, std::inserter(planted, planted.end()), &Plant::node);
        if (planted.empty()) {
            continue;
        }
        Symmetries symmetries(document, clip);
        for (const NodeId foot : planted) {
            if (const NodeId other = symmetries.of(foot).partnerOf(foot); !planted.contains(other)) {
                names << document.node(other).name;
            }
        }
    }
    names.removeDuplicates();
    return names;
}

/// A line for each limb that falls short of its target in the clip, and for each that jumps, with where it first does.
std::vector<ExportReport::Line> ikFaultsIn(const Document& document, int index, Progress& progress)
{
    const Clip& clip = *document.clips[index];
    if (limbsOf(document, clip).empty()) {
        return {};
    }
    ReachScan scan(document, index);
    while (!scan.isDone()) {
        progress.check();
        scan.advance();
    }
    std::map<std::pair<bool, NodeId>, Worst> faults; // Their amounts are counts of frames, or of jumps.
    for (const auto& [kind, tip, frames] : scan.marks()) {
        const Worst here{0, document.node(tip).name, clip.name, frames.start};
        Worst& fault = faults.try_emplace({kind != ReachMark::FallsShort, tip}, here).first->second;
        fault.amount += frames.end - frames.start + 1;
        fault.frame = std::min(fault.frame, frames.start);
    }
    std::vector<ExportReport::Line> lines;
    for (const auto& [which, fault] : faults) {
        const bool jumps = which.first;
        lines.push_back({jumps ? "IK jumps" : "Out of reach",
                         counted(std::lround(fault.amount), jumps ? "time" : "frame"), placeOf(fault), true, fault,
                         true});
    }
    return lines;
}

/// The clips that were asked for, or else all of them.
std::vector<int> chosenClips(const Document& document, const ExportOptions& options)
{
    std::vector<int> all(document.clips.size());
    std::iota(all.begin(), all.end(), 0);
    return options.clips.empty() ? all : options.clips;
}

/// The parts of a clip that the format cannot store.
QStringList leftOutOf(const Clip& clip, bool keepsMarkers)
{
    QStringList lost;
    if (!clip.unkeyed.empty()) {
        lost << QString("The changes on frame %1 of “%2” that are not keyed")
                    .arg(formatNumber(clip.unkeyed.begin()->first), clip.name);
    }
    for (const SoundStrip& strip : clip.sounds) {
        lost << QString("The sound “%1”").arg(strip.sound->name);
    }
    if (!keepsMarkers && std::ranges::any_of(clip.markers, [](const auto& entry) { return !entry.second.payload; })) {
        lost << QString("The plain markers of “%1”").arg(clip.name);
    }
    return lost;
}

std::vector<Take> takesOf(const Document& document, const ExportFormat& format, const ExportOptions& options,
                          QStringList& lost)
{
    const std::vector<int> clips = chosenClips(document, options);
    std::vector<Take> takes;
    takes.reserve(clips.size());
    for (const int clip : clips) {
        if (takes.empty() || format.holds == Holds::Clips) {
            lost << leftOutOf(
                takes.emplace_back(document, clip, options.switches.inPlace && format.holds != Holds::OneFrame).clip(),
                format.flat);
        } else if (format.holds == Holds::OneClip) {
            lost << QString("The clip “%1”, since the format holds one").arg(document.clips[clip]->name);
        }
    }
    if (!format.inMetres && !document.credits.isEmpty()) {
        lost << "The copyright notice: " + document.credits.join("; ");
    }
    return takes;
}

Document readBack(const ExportFormat& format, const QByteArray& bytes, const QString& folder, const SideFiles& beside)
{
    // Only an OBJ has side files, and they are not on the disk yet.
    return format.write == writeObj
        ? readObjBack(bytes, folder, beside.files())
        : std::ranges::find(formats(), format.extension, &Format::extension)->read(bytes, folder).document;
}

/// The document in the file's unit, and with the names that its clips have there.
Document asExported(Document document, const ExportFormat& format, const ExportSwitches& switches)
{
    if (format.inMetres || (switches.centimetres && format.write == writeFbx)) {
        convertUnit(document, format.inMetres ? 1 : 0.01);
    }
    constexpr double lumensPerWatt = 683;
    for (Shared<Node>& node : document.nodes) {
        // One that was imported at such a strength has its own unit.
        if (const double unit = node->values.number(Property::LightUnit);
            switches.photometric && node->type == NodeType::Light && unit == std::numbers::pi) {
            node.edit().values.setNumber(Property::LightUnit, unit * lumensPerWatt);
        }
    }
    for (Shared<Clip>& clip : document.clips) {
        if (switches.loopSuffix && clip->cycle && !clip->name.endsWith("loop", Qt::CaseInsensitive)) {
            clip.edit().name += "-loop";
        }
    }
    return document;
}

/// Gives the figures in the scene's unit, and under the names of its clips.
void restate(Fidelity& fidelity, const Document& exported, const Document& scene)
{
    const double factor = exported.unit() / scene.unit();
    for (Worst* worst :
         {&fidelity.joint, &fidelity.vertex, &fidelity.slide, &fidelity.seam, &fidelity.seamVelocity.worst}) {
        worst->amount *= factor;
    }
    fidelity.seamVelocity.elsewhere *= factor;
    for (Worst* worst : {&fidelity.joint, &fidelity.turn, &fidelity.vertex, &fidelity.slide, &fidelity.seam,
                         &fidelity.seamTurn, &fidelity.seamVelocity.worst, &fidelity.seamTurnRate.worst}) {
        const auto clip =
            std::ranges::find(exported.clips, worst->clip, [](const Shared<Clip>& at) { return at->name; });
        worst->clip = clip == exported.clips.end() ? worst->clip : scene.clips[clip - exported.clips.begin()]->name;
    }
}

/// Of equal figures, the earlier stays.
void keepWorst(Fidelity& all, const Fidelity& one)
{
    for (const auto figure : {&Fidelity::joint, &Fidelity::turn, &Fidelity::vertex, &Fidelity::slide, &Fidelity::seam,
                              &Fidelity::seamTurn}) {
        all.*figure = std::ranges::max(all.*figure, one.*figure, {}, &Worst::amount);
    }
    for (const auto kink : {&Fidelity::seamVelocity, &Fidelity::seamTurnRate}) {
        all.*kink = std::ranges::max(all.*kink, one.*kink, {},
                                     [](const SeamKink& at) { return std::pair(at.jumps, at.worst.amount); });
    }
}

/// A list that an earlier export left is emptied, so that a game does not act on events that are gone.
void addEventsFile(std::span<const Take> takes, const QFileInfo& file, SideFiles& beside)
{
    QJsonObject clips;
    for (const Take& take : takes) {
        if (const QJsonArray events = eventsOf(take.clip(), take.document().fps); !events.isEmpty()) {
            clips[take.clip().name] = events;
        }
    }
    // The plain name may be taken by the same asset in another format, whose clips may have other names.
    const QString owner =
        beside.signedObject(file.completeBaseName() + ".events.json")["file"].toString(file.fileName());
    const QString stem =
        owner == file.fileName() || !file.dir().exists(owner) ? file.completeBaseName() : file.fileName();
    if (!clips.isEmpty() || !beside.signedObject(stem + ".events.json").isEmpty()) {
        beside.add(stem, "events.json",
                   signedJson({{"file", file.fileName()}, {"fps", takes.front().document().fps}, {"clips", clips}}));
    }
}

Written checked(const Document& scene, const QFileInfo& file, const ExportFormat& format, ExportOptions options,
                SideFiles& beside, Progress& progress, ExportReport& report)
{
    const Document document =
        asExported(format.flat ? scene : withPlainArt(scene, report.lost), format, options.switches);
    options.tolerance.distance /= document.unit();
    const std::vector<Take> takes = takesOf(document, format, options, report.lost);
    Written written = format.write({takes, options, file.completeBaseName(), beside, progress});
    if (written.bytes.size() > limits::fileBytes) {
        throw Error(QString("it would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    for (const QString& omission : document.omissions) {
        written.lost << "From the file that was opened: " + omission;
    }
    if (format.flat) {
        return written;
    }
    const Document copy = readBack(format, written.bytes, file.absolutePath(), beside);
    Losses losses(document, copy, written.names);
    losses.compareContents();
    std::vector<Fidelity> fidelities(takes.size());
    std::deque<Evaluator> played;
    std::vector scrutinies(takes.size(), written.scrutiny);
    for (int index = 0; index < std::ssize(takes); ++index) {
        progress.report(0.85);
        Scrutiny& scrutiny = scrutinies[index];
        scrutiny.tolerance = options.tolerance;
        if (format.holds == Holds::Clips) {
            scrutiny.range = {takes[index].clip().start, takes[index].clip().end};
            scrutiny.firstPose = &takes.front().opening();
        }
        losses.compareLooks(takes[index], played.emplace_back(copy, std::min(index, int(copy.clips.size()) - 1)),
                            scrutiny);
    }
    std::atomic<int> done = 0;
    inParallel(std::ssize(takes), 1, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t index = first; index < end; ++index, ++done) {
            compare(takes[index], played[index], written.names, scrutinies[index], fidelities[index],
                    [&](double fraction) { progress.report(0.85 + 0.14 * (done + fraction) / double(takes.size())); });
        }
    });
    std::ranges::for_each(fidelities, [&](const Fidelity& own) { keepWorst(report.fidelity, own); });
    restate(report.fidelity, document, scene);
    format.holds == Holds::OneFrame ? void() : addEventsFile(takes, file, beside);
    written.lost << losses.lines();
    return written;
}

} // namespace

std::span<const ExportFormat> exportFormats()
{
    static const ExportFormat table[] = {
        {"glb", "Binary glTF", Holds::Clips, [](const Writable& source) { return writeGltf(source, true); }, true},
        {"gltf", "glTF, as one text file", Holds::Clips,
         [](const Writable& source) { return writeGltf(source, false); }, true},
        {"vrm", "VRM avatar", Holds::Clips, writeVrm, true},
        {"fbx", "FBX", Holds::Clips, writeFbx},
        {"bvh", "BVH motion capture", Holds::OneClip, writeBvh},
        {"obj", "OBJ of one frame", Holds::OneFrame, writeObj},
        {"json", "Lottie", Holds::OneClip, writeLottie, false, true},
    };
    return table;
}

QString exportExtensions()
{
    QStringList all;
    std::ranges::transform(exportFormats(), std::back_inserter(all),
                           [](const auto& format) { return '.' + format.extension; });
    return all.first(all.size() - 1).join(", ") + " and " + all.back();
}

const ExportFormat* exportFormatOf(const QString& path)
{
    const auto format =
        std::ranges::find(exportFormats(), QFileInfo(path).suffix().toLower(), &ExportFormat::extension);
    return format == exportFormats().end() ? nullptr : &*format;
}

QString ExportReport::text() const
{
    QString text = QString("Wrote %1: %2\nRead back and compared with the scene:\n").arg(path, contents);
    for (const Line& line : lines) {
        const QString row = "  " + line.label.leftJustified(20) + line.figure.leftJustified(19) + ' ' + line.place
            + (line.passes ? "" : "   (over the tolerance)");
        text += "  " + row.trimmed() + '\n';
    }
    return text + (lost.isEmpty() ? "Nothing was left out.\n" : "Not carried:\n  " + lost.join("\n  ") + '\n');
}

PreparedExport prepareExport(const Document& scene, const QString& path, const ExportOptions& options,
                             Progress& progress)
{
    const ExportFormat* format = exportFormatOf(path);
    const QFileInfo file(path);
    ExportReport report{path};
    SideFiles beside(path, options.inputs);
    Written written;
    Document document;
    try {
        document = withFlatClips(scene, chosenClips(scene, options));
        if (!format || !file.dir().exists()) {
            throw Error(format ? "there is no such folder" : "Keyarc exports " + exportExtensions());
        }
        written = checked(document, file, *format, options, beside, progress, report);
    } catch (const std::bad_alloc&) {
        throw Error(path + ": there is not enough memory to export it");
    } catch (const Error& error) {
        throw Error(path + ": " + error.message());
    }
    std::vector<int> clips = chosenClips(document, options);
    if (format->holds != Holds::Clips) {
        clips.resize(format->holds == Holds::OneClip ? 1 : 0); // Only those whose motion is in the file.
    }
    const Tolerance tolerance{options.tolerance.distance / document.unit(), options.tolerance.degrees};
    report.strays = std::max(report.fidelity.joint.amount, report.fidelity.vertex.amount) > tolerance.distance
        || report.fidelity.turn.amount > tolerance.degrees;
    if (written.pixels) {
        const auto& [worst, allowed] = *written.pixels;
        const QString figure = figureOf(std::round(std::max(worst.amount, 0.0) * 1000) / 1000);
        report.strays = worst.amount > allowed;
        report.lines = {
            {"Worst point error", figure + " px", figure == "0" ? QString() : placeOf(worst), !report.strays, worst},
            {"Background", "none", "the page shows through. To keep a colour, add a rectangle"}};
    } else {
        report.lines = linesOf(report.fidelity, tolerance, format->holds);
    }
    if (const QStringList feet = unplantedFeet(document, clips); report.fidelity.slide.amount >= 0 && !feet.isEmpty()) {
        report.lines.push_back({"Not planted", "", listed(feet) + ", whose slide is not measured"});
    }
    for (const int clip : clips) {
        std::ranges::move(ikFaultsIn(document, clip, progress), std::back_inserter(report.lines));
    }
    progress.report(1);
    const QStringList companions = beside.names();
    report.contents = written.contents + ", " + QLocale::c().formattedDataSize(written.bytes.size(), 1)
        + (companions.isEmpty() ? QString() : ", and beside it " + listed(companions));
    report.lost << written.lost;
    report.lost.removeDuplicates();
    return {std::move(report), std::move(written.bytes), std::move(beside)};
}

ExportReport exportFile(const Document& document, const QString& path, const ExportOptions& options, Progress& progress)
{
    const PreparedExport prepared = prepareExport(document, path, options, progress);
    prepared.commit();
    return prepared.report;
}

} // namespace keyarc
