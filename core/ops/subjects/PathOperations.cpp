#include "core/edit/routes/PathEdits.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

std::function<bool(const Query&)> pathHas(Property property, double value)
{
    return [=](const Query& query) {
        return editedPath(query.editor) && editedPath(query.editor)->values.number(property) == value;
    };
}

int pointInHand(const Query& query)
{
    return query.editor.selection().points.empty() ? 0 : query.editor.selection().points.back();
}

} // namespace

void declarePaths(OperationTable& table)
{
    const QString menu = "Route/Path";
    const Need path{"Select a path or an outline",
                    [](const Query& query) { return editedPath(query.editor) != nullptr; }};
    const Need points{"Select a point of a path or an outline", [](const Query& query) {
                          return editedPath(query.editor) && !query.editor.selection().points.empty();
                      }};
    table.push_back({.id = "path.closed",
                     .label = "Closed Path",
                     .summary = "Join the last point to the first, on the contour that has the selected point",
                     .menu = menu,
                     .group = 10,
                     .keys = {"Ctrl+J"},
                     .synonyms = "cyclic loop",
                     .parameters = {switchParameter()},
                     .needs = path,
                     .checked =
                         [](const Query& query) {
                             const NodePose* edited = editedPath(query.editor);
                             const std::vector<PointRun> runs =
                                 edited ? pointRunsOf(edited->values) : std::vector<PointRun>();
                             return runs.empty()
                                 ? pathHas(Property::Closed, 1)(query)
                                 : std::ranges::upper_bound(runs, pointInHand(query), {}, &PointRun::first)[-1].closed;
                         },
                     .run =
                         [](Call& call) {
                             closeSubpath(call.document, call.context, call.selection.active(), pointInHand(call),
                                          switchesOn(call));
                         }});
    table.push_back({.id = "path.insert",
                     .label = "Insert Point",
                     .summary = "Add a point beside the selected one. Double-clicking the path does the same",
                     .menu = menu,
                     .group = 10,
                     .needs = points,
                     .run = [](Call& call) {
                         const NodePose& edited = *editedPath(call.editor);
                         call.selection.points = {
                             splitPath(call.document, edited,
                                       std::min(call.selection.points.back() + 0.5,
                                                pathCubics(edited.values, Mat3::Identity()).back().to - 0.5))};
                     }});
    const std::tuple<QString, double, QString> spacings[] = {
        {"Uniform", 0, "Give each piece of the path the same weight, however long it is"},
        {"Centripetal", 0.5, "Shape the path so that it never loops between points"},
        {"Chordal", 1, "Weigh each piece of the path by its length, for the roundest curve"}};
    for (const auto& [name, alpha, summary] : spacings) {
        table.push_back({.id = "path." + name.toLower(),
                         .label = name + " Spacing",
                         .summary = summary,
                         .menu = menu,
                         .group = 11,
                         .needs = path,
                         .checked = pathHas(Property::Alpha, alpha),
                         .run = [value = alpha](Call& call) {
                             setValue(call.document, call.context, {call.selection.active(), Property::Alpha},
                                      scalarValue(value));
                         }});
    }
    const std::tuple<QString, PointKind, QString> kinds[] = {
        {"Computed", PointKind::Computed, "Let the neighbouring points decide the handles"},
        {"Aligned", PointKind::Aligned, "Free the handles, and keep them in line"},
        {"Broken", PointKind::Broken, "Free the handles from each other, for a corner"}};
    for (const auto& [name, kind, summary] : kinds) {
        table.push_back({.id = "path." + name.toLower(),
                         .label = name + " Point Handles",
                         .summary = summary,
                         .menu = menu,
                         .group = 12,
                         .needs = points,
                         .run = [chosen = kind](Call& call) {
                             setPointKind(call.document, *editedPath(call.editor), call.selection.points, chosen);
                         }});
    }
}

} // namespace keyarc
