#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void copySelectedKeys(Call& call)
{
    const KeySelection keys = call.keys();
    call.outcome.clipboard = copyKeys(call.document, call.clip, keys);
    call.report = QString("Copied %1. Paste starts at the playhead").arg(counted(countOf(keys), "key"));
}

void pasteKeys(Call& call)
{
    call.selection.keys = paste(call.document, call.context, call.editor.clipboard(), call.selection.nodes,
                                call.has("channels") ? call.channels() : std::vector<ChannelId>());
    const Clip& old = call.editor.clip();
    qsizetype replaced = 0;
    for (const auto& [id, frames] : call.selection.keys.asKeyValueRange()) {
        replaced += old.channel(id) ? countOf(keysBetween(old, {&id, 1}, frames.front(), frames.back())) : 0;
    }
    call.report = QString("Keys pasted: %1. Keys replaced: %2").arg(countOf(call.selection.keys)).arg(replaced);
}

} // namespace

void declareKeys(OperationTable& table)
{
    table.push_back({.id = "keys.insert",
                     .label = "Insert Key on Curves",
                     .summary = "Add a key to the shown curves at the playhead, without changing their shape",
                     .menu = "Key",
                     .group = 2,
                     .keys = {"I"},
                     .scope = "keys",
                     .step = "Insert keys",
                     .target = Target::Channels,
                     .needs = need::channels(),
                     .run = [](Call& call) {
                         call.selection.keys =
                             insertKeys(call.document, call.clip,
                                        call.has("channels") ? call.channels() : call.editor.selectedChannels(),
                                        call.context.frame);
                     }});
    table.push_back(
        {.id = "keys.delete",
         .label = "Delete Selected Keys",
         .summary = "Delete the selected keys, or the selected plant",
         .menu = "Key",
         .group = 2,
         .keys = {"Del", "Backspace"},
         .blender = {{"X", "Del", "Backspace"}},
         .scope = "keys",
         .step = "Delete keys",
         .target = Target::SelectedKeys,
         .needs = {need::keys().reason,
                   [](const Query& query) {
                       return need::keys().holds(query)
                           || std::max(query.editor.selection().plant, query.editor.selection().flight) >= 0;
                   }},
         .run = [](Call& call) {
             if (const int plant = std::exchange(call.selection.plant, -1); plant >= 0 && !call.overridesSelection()) {
                 call.editClip().plants.erase(call.editClip().plants.begin() + plant);
             } else if (const int flight = std::exchange(call.selection.flight, -1);
                        flight >= 0 && !call.overridesSelection()) {
                 call.editClip().flights.erase(call.editClip().flights.begin() + flight);
             } else {
                 deleteKeys(call.document, call.clip, call.keys());
             }
         }});
    table.push_back({.id = "keys.copy",
                     .label = "Copy Keys",
                     .summary = "Copy the selected keys",
                     .menu = "Edit",
                     .group = 1,
                     .keys = {"Ctrl+C"},
                     .scope = "keys",
                     .target = Target::SelectedKeys,
                     .needs = need::keys(),
                     .run = copySelectedKeys});
    table.push_back({.id = "keys.cut",
                     .label = "Cut Keys",
                     .summary = "Copy the selected keys, and delete them",
                     .menu = "Edit",
                     .group = 1,
                     .keys = {"Ctrl+X"},
                     .scope = "keys",
                     .target = Target::SelectedKeys,
                     .needs = need::keys(),
                     .run = [](Call& call) {
                         copySelectedKeys(call);
                         deleteKeys(call.document, call.clip, call.keys());
                     }});
    table.push_back(
        {.id = "keys.paste",
         .label = "Paste",
         .summary = "Paste at the playhead, on the selected nodes or on the curves chosen in the curve editor",
         .menu = "Edit",
         .group = 1,
         .keys = {"Ctrl+V"},
         .target = Target::Channels,
         .needs = {"Nothing has been copied. Select some keys, and copy them first",
                   [](const Query& query) { return !query.editor.clipboard().isEmpty(); }},
         .run = pasteKeys});
}

} // namespace keyarc
