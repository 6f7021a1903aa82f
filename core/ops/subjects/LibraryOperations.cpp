#include "core/edit/motion/LibraryPoses.h"
#include "core/io/Files.h"
#include "core/ops/subjects/Subjects.h"

#include <QFileInfo>

namespace keyarc {

void declareLibrary(OperationTable& table)
{
    const Parameter file =
        parameter::other(ParameterType::File, "file", "The entry, a .keyarc file in the library’s folder");
    table.push_back({.id = "library.save",
                     .label = "Save to Pose Library",
                     .summary = "Write the pose or the motion of the selection, or of the whole character, to a file. "
                                "The scene does not change",
                     .parameters = {file, parameter::frame("first", "The first frame; the playhead’s unless given"),
                                    parameter::frame("last", "The last; the first unless given")},
                     .run = [](Call& call) {
                         const QString path = call.file().path;
                         if (!isNativePath(path)) {
                             throw BadArguments("file must end in .keyarc");
                         }
                         const double first = call.has("first") ? call.number("first") : call.context.frame;
                         Document entry =
                             libraryEntryOf(call.document, call.clip, call.selection.nodes,
                                            {first, call.has("last") ? call.number("last") : first}, call.progress);
                         entry.clips.front().edit().name = QFileInfo(path).completeBaseName();
                         saveFile(entry, path);
                         call.report =
                             QString("Saved “%1”, which poses %2")
                                 .arg(entry.clips.front()->name, counted(entry.sets.begin()->second.size(), "node"));
                     }});
    table.push_back(
        {.id = "library.apply",
         .label = "Apply from Pose Library",
         .summary = "Key a saved pose or motion at the playhead, on the selection or the whole character",
         .step = "Apply pose",
         .parameters = {file,
                        parameter::number("amount", "How far toward it", 100,
                                          {.unit = "%", .minimum = 0, .maximum = 100}),
                        parameter::flag("mirrored", "Swap its left and right")},
         .run = [](Call& call) {
             const InputFile input = call.file();
             const UsedPose used = applyLibraryEntry(
                 call.document, call.context, input.scene ? *input.scene : loadFile(input.path).document,
                 call.selection.nodes, {call.number("amount") / 100, call.flag("mirrored")}, call.progress);
             call.report =
                 QString("Keyed “%1” on %2").arg(QFileInfo(input.path).completeBaseName(), counted(used.nodes, "node"))
                 + (used.frames > 0 ? QString(", over %1 frames").arg(formatNumber(used.frames)) : "")
                 + (used.retargeted ? ", through the humanoid map" : "");
         }});
}

} // namespace keyarc
