#include "core/edit/art/ReloadedArt.h"
#include "core/io/Files.h"
#include "core/io/NamedFiles.h"
#include "core/ops/subjects/Subjects.h"

#include <QFileInfo>

namespace keyarc {
namespace {

/// Points the nodes that came from `old` at another file.
void relinkArt(Document& document, const QString& old, const QString& path)
{
    auto entry = document.artFiles.extract(old);
    document.artFiles[path] = entry.mapped();
    for (Shared<Node>& node : document.nodes) {
        if (const auto link = node->art; link && link->file == old) {
            node.edit().art = {path, link->part, link->toFile};
        }
    }
}

QStringList reloadFile(Call& call, const QString& path)
{
    if (!isArtPath(path)) {
        throw Error(path + " is missing, or is not art. Give the file that takes its place");
    }
    const Loaded loaded = loadFile(path);
    const auto [changed, added, gone, kept] = reloadArt(call.document, path, loaded.document);
    const QString name = QFileInfo(path).fileName();
    QStringList lines{changed.isEmpty() && added.isEmpty() ? "Nothing was redrawn from " + name + '.'
                                                           : "Reloaded " + name + '.'};
    for (const auto& [label, names] :
         {std::pair("Redrawn: ", changed), std::pair("New: ", added),
          std::pair("No longer in the file, and kept: ", gone),
          std::pair("Kept as they were, since their shapes have keys or a skin that no longer fit: ", kept)}) {
        names.isEmpty() ? void() : void(lines << label + listed(names) + '.');
    }
    call.outcome.warns = call.outcome.warns || !gone.isEmpty() || !kept.isEmpty() || !loaded.warnings.isEmpty();
    return lines + loaded.warnings;
}

void reloadAllArt(Call& call)
{
    const QStringList used = artFilesInUse(call.document);
    QStringList paths = used;
    if (call.has("file")) {
        const QString old = call.has("replaces") ? call.text("replaces") : used.value(used.size() == 1 ? 0 : -1);
        if (!used.contains(old) || !QFileInfo::exists(call.file().path)) {
            throw Error(used.contains(old) ? call.file().path + " is missing"
                                           : "Say which of these it replaces: " + used.join(", "));
        }
        paths = {QFileInfo(call.file().path).canonicalFilePath()};
        relinkArt(call.document, old, paths.front());
    }
    // A scene from someone else can name any file on this machine.
    QStringList unheard;
    const NamedFiles files(call.has("folder") ? call.text("folder") : QString(), unheard);
    QStringList lines;
    for (const QString& path : paths) {
        if (!call.has("file") && !call.flag("pack") && files.isOutside(path)) {
            throw Error("That would embed " + path + ". Give its folder, or set pack, to allow it");
        }
        call.progress.check();
        lines << reloadFile(call, path);
    }
    call.selection.points.clear();
    call.report = lines.join('\n');
}

} // namespace

void declareArtFiles(OperationTable& table)
{
    table.push_back(
        {.id = "art.reload",
         .label = "Reload Art",
         .summary = "Read the scene's SVGs and layered art again, and keep the rig and the keys",
         .menu = "File",
         .group = 3,
         .keys = {"Ctrl+R"},
         .synonyms = "update refresh relink svg psd",
         .parameters = {parameter::other(ParameterType::File, "file",
                                         "A file that takes the place of the one that was read"),
                        parameter::text("replaces", "The path of that one, if the scene has several").hidden(),
                        parameter::text("folder", "The folder whose files may be embedded").hidden(),
                        parameter::flag("pack", "Embed files from outside it too").hidden()},
         .needs = {"Nothing here came from an SVG or from layered art",
                   [](const Query& query) { return !query.editor.document().artFiles.empty(); }},
         .run = reloadAllArt});
}

} // namespace keyarc
