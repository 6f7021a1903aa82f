#include "core/ops/Delivering.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/nodes/Subset.h"
#include "core/sequence/Flattening.h"

#include <QLocale>
#include <QRegularExpression>

namespace keyarc {
namespace {

/// One file of a delivery.
struct Parcel {
    QString path;
    std::vector<int> clips; ///< Empty for the file of the meshes alone.
};

std::vector<int> deliveredClips(const Document& document, const Delivery& delivery)
{
    QStringList names;
    std::ranges::for_each(document.clips, [&](const Shared<Clip>& clip) { names << clip->name; });
    std::vector<int> clips;
    for (int index = 0; index < (delivery.clips.isEmpty() ? names : delivery.clips).size(); ++index) {
        clips.push_back(delivery.clips.isEmpty() ? index : int(names.indexOf(delivery.clips[index])));
        if (clips.back() < 0) {
            throw Error("There is no clip named " + listed({delivery.clips[index]})
                        + suggestion(delivery.clips[index], names));
        }
    }
    return clips;
}

std::vector<Parcel> parcelsOf(const Document& document, const Delivery& delivery)
{
    // The characters that Windows forbids in a name.
    static const QRegularExpression forbidden(R"([\x00-\x1f/\\:*?"<>|])");
    const std::vector<int> clips = deliveredClips(document, delivery);
    const bool separate = delivery.meshes == ExportedMeshes::Separate;
    const QString pattern = delivery.pattern.isEmpty() && separate ? "{name}@{clip}" : delivery.pattern;
    if (pattern.isEmpty()) {
        return {{delivery.file, clips}};
    }
    if (!pattern.contains("{clip}") || pattern.contains(forbidden)
        || QString(pattern).remove("{clip}").remove("{name}").contains('{')) {
        throw Error("The pattern " + listed({pattern})
                    + " must be a file's name with {clip} in it, and perhaps {name}");
    }
    const QFileInfo file(delivery.file);
    std::vector<Parcel> parcels(separate ? 1 : 0, {delivery.file});
    QSet<QString> taken{separate ? file.completeBaseName().toCaseFolded() : QString()};
    for (const int clip : clips) {
        QStringList pieces = pattern.split("{clip}").replaceInStrings("{name}", file.completeBaseName());
        const QString wanted = pieces.join(document.clips[clip]->name.left(100).replace(forbidden, "_"));
        QString name = wanted;
        for (int repeat = 2; taken.contains(name.toCaseFolded()); ++repeat) {
            name = QString("%1_%2").arg(wanted).arg(repeat);
        }
        taken.insert(name.toCaseFolded());
        parcels.push_back({file.dir().filePath(name + '.' + file.suffix()), {clip}});
    }
    return parcels;
}

/// The part of the scene that goes in one file. Its clips keep their indices.
Document contentsOf(Document document, ExportedMeshes meshes, const Parcel& parcel)
{
    if (parcel.clips.empty()) {
        document.clips = {Shared<Clip>(Clip{.start = 0, .end = 0})};
        return document;
    }
    // An engine finds a shape's keys only on the mesh that has the shape.
    const auto changesShape = [&](const Node& node) {
        const Clip& clip = *document.clips[parcel.clips.front()];
        return meshes == ExportedMeshes::Separate
            && (!node.lattices.empty() || isSpline(node.type)
                || !clip.channels.between({{node.id, Property::Weights}}, {{node.id, Property::Weights, INT_MAX}})
                        .empty());
    };
    return meshes == ExportedMeshes::Included ? document : withoutMeshes(document, changesShape);
}

void mergeReport(ExportReport& all, const ExportReport& one)
{
    for (const ExportReport::Line& line : one.lines) {
        const auto same = std::ranges::find(all.lines, line.label, &ExportReport::Line::label);
        if (same == all.lines.end()) {
            all.lines.push_back(line);
        } else if (std::pair(line.warns, line.worst.amount) > std::pair(same->warns, same->worst.amount)) {
            *same = line;
        }
    }
    (all.lost << one.lost).removeDuplicates();
    all.strays = all.strays || one.strays;
}

} // namespace

QStringList filesOf(const Document& document, const Delivery& delivery)
{
    QStringList paths;
    std::ranges::transform(parcelsOf(document, delivery), std::back_inserter(paths), &Parcel::path);
    return paths;
}

ExportReport deliver(const Document& document, const Delivery& delivery, ExportOptions options, Progress& progress)
{
    std::vector<NodeId> roots = delivery.nodes;
    std::erase_if(roots, [&](NodeId id) { return !document.find(id); });
    if (roots.empty() && !delivery.nodes.empty()) {
        throw Error("The nodes that were chosen for the export have been deleted. Choose others in the export dialog");
    }
    // Strips need the whole character, so they are written out before any node is left out.
    const Document flat = withFlatClips(document, deliveredClips(document, delivery));
    const Document chosen = withoutReferences(roots.empty() ? flat : withOnlyBranches(flat, roots));
    options.frame = delivery.frame;
    options.switches = delivery.switches;
    options.tolerance = {delivery.tolerance ? *delivery.tolerance * document.unit() : Tolerance().distance,
                         delivery.angleTolerance};
    const std::vector<Parcel> parcels = parcelsOf(document, delivery);
    std::vector<PreparedExport> prepared;
    for (const Parcel& parcel : parcels) {
        progress.startStep(int(prepared.size()), int(parcels.size()));
        options.clips = parcel.clips;
        prepared.push_back(prepareExport(contentsOf(chosen, delivery.meshes, parcel), parcel.path, options, progress));
    }
    std::ranges::for_each(prepared, &PreparedExport::commit);
    if (prepared.size() == 1) {
        return prepared.front().report;
    }
    ExportReport report{QFileInfo(delivery.file).path()};
    QStringList names;
    qint64 bytes = 0;
    for (const PreparedExport& one : prepared) {
        mergeReport(report, one.report);
        names << QFileInfo(one.report.path).fileName() << one.beside.names();
        bytes += one.bytes.size();
    }
    report.contents = QString("%1, %2: %3")
                          .arg(counted(names.size(), "file"), QLocale::c().formattedDataSize(bytes, 1), listed(names));
    return report;
}

} // namespace keyarc
