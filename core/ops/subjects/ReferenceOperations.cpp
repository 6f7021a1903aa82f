#include "core/edit/Refusals.h"
#include "core/edit/nodes/Nodes.h"
#include "core/io/FootageFiles.h"
#include "core/ops/Host.h"
#include "core/ops/subjects/Subjects.h"

#include <QDir>
#include <QRegularExpression>

namespace keyarc {
namespace {

QString linkGiven(const Query& query)
{
    const QFileInfo file(query.file().path);
    return QDir::cleanPath(
        QDir(file.dir().exists() ? file.dir().canonicalPath() : file.absolutePath()).filePath(file.fileName()));
}

/// Throws Error if it is locked or hidden.
const NodePose& editedReference(const Query& query)
{
    const NodePose& reference = *currentReference(query.editor.pose(), query.editor.selection().nodes);
    if (!query.editor.document().isEditable(reference.node->id)) {
        throw lockedOrHidden(reference.node->name);
    }
    return reference;
}

ChannelId retimeOf(NodeId reference)
{
    return {{reference, Property::ReferenceFrame}};
}

/// Holds each picture for an equal share of the clip, and for a frame at least.
void keyBoards(Clip& clip, NodeId reference, int count)
{
    std::vector<Key> keys;
    keys.reserve(count);
    const double each = std::max((clip.end - clip.start + 1) / count, 1.0);
    for (int board = 0; board < count; ++board) {
        keys.push_back({clip.start + std::round(board * each), scalarValue(board + 1), {Interpolation::Step}});
    }
    clip.channels.add(retimeOf(reference), {{KeyList(CurveKind::Scalar, keys)}});
}

void addReference(Call& call, bool storyboard)
{
    static const QRegularExpression numbering(R"([\s._-]*#+)");
    const QString link = linkGiven(call);
    const FootageTimes times = pictureCodec().measure(link, call.progress);
    if (storyboard && times.inSeconds) {
        throw Error(link + ": a storyboard is a folder of pictures");
    }
    const QString name = QFileInfo(link).completeBaseName().remove(numbering).trimmed();
    const NodeId id = addNode(call.document, NodeType::Reference, name.isEmpty() ? "Reference" : name);
    Node& node = call.document.editNode(id);
    node.footage = link;
    node.values.setNumber(Property::ReferenceStart, call.currentClip().start);
    node.values.setNumber(Property::ReferencePlace, call.choice("place"));
    if (call.has("camera")) {
        if (call.document.node(call.node("camera")).type != NodeType::Camera) {
            throw Error(QString("“%1” is not a camera").arg(call.text("camera")));
        }
        node.values.setNumber(Property::ReferenceCamera, call.node("camera"));
    }
    // A walk's reference is of no use to the run.
    if (call.document.clips.size() > 1) {
        node.values.setNumber(Property::Visible, 0);
        call.editClip().fixed[{id, Property::Visible}] = scalarValue(1);
    }
    storyboard ? keyBoards(call.editClip(), id, times.count()) : void();
    call.selection = {{id}};
    call.report =
        QString("Linked “%1”, of %2. ").arg(node.name, counted(times.count(), times.inSeconds ? "frame" : "picture"))
        + (storyboard ? "Move its keys to time the boards" : "Drag its bar in the timeline to move it");
    if (!times.damage.isEmpty()) {
        call.report = times.damage;
        call.outcome.warns = true;
    }
}

/// Also mends the other missing references that have moved along with it.
void relinkReference(Call& call)
{
    const Node& chosen = *currentReference(call.editor.pose(), call.selection.nodes)->node;
    const QString link = linkGiven(call);
    (void)pictureCodec().measure(link, call.progress);
    const QDir from = QFileInfo(chosen.footage).dir();
    int others = 0;
    for (Shared<Node>& node : call.document.nodes) {
        if (node->id == chosen.id) {
            node.edit().footage = link;
        } else if (node->type == NodeType::Reference && !footageExists(node->footage)) {
            const QString moved = QDir::cleanPath(QFileInfo(link).dir().filePath(from.relativeFilePath(node->footage)));
            if (footageExists(moved)) {
                node.edit().footage = moved;
                ++others;
            }
        }
    }
    call.report = QString("“%1” now shows %2").arg(chosen.name, link)
        + (others > 0 ? QString(". Found %1 there too").arg(counted(others, "other reference")) : QString());
}

void shiftReference(Call& call)
{
    const NodePose& reference = editedReference(call);
    const NodeId id = reference.node->id;
    if (call.currentClip().channel(retimeOf(id))) {
        Curve& curve = call.editClip().channels.at(retimeOf(id)).curve;
        std::vector<Key> keys = curve.keys.all();
        std::ranges::for_each(keys, [by = call.number("frames")](Key& key) { key.frame += by; });
        curve.keys = KeyList(CurveKind::Scalar, keys);
    } else {
        setValue(call.document, call.context, {id, Property::ReferenceStart},
                 scalarValue(reference.values.number(Property::ReferenceStart) + call.number("frames")));
    }
}

/// Keys the frames that show at the playhead and at the ends of the clip, or the footage's own ends where those come
/// first.
void addRetimeCurve(Call& call, const NodePose& reference)
{
    const Clip& clip = call.currentClip();
    if (clip.channel(retimeOf(reference.node->id))) {
        return;
    }
    const FootageTimes times = pictureCodec().measure(reference.node->footage, call.progress);
    const FrameRange range = footageRange(call.editor.pose(), reference, clip, times);
    const double pace = range.end > range.start ? (times.count() - 1) / (range.end - range.start) : 0;
    std::vector<Key> keys;
    const double first = std::clamp(std::ceil(range.start), clip.start, clip.end);
    const double last = std::clamp(std::floor(range.end), first, clip.end);
    for (const double frame : std::set{first, std::clamp(call.context.frame, first, last), last}) {
        const double shown = std::clamp(1 + (frame - range.start) * pace, 1.0, double(times.count()));
        keys.push_back({frame, scalarValue(shown), {Interpolation::Linear}});
    }
    call.editClip().channels.add(retimeOf(reference.node->id), {{KeyList(CurveKind::Scalar, keys)}});
}

void switchRetime(Call& call)
{
    const NodePose& reference = editedReference(call);
    const ChannelId retime = retimeOf(reference.node->id);
    if (switchesOn(call)) {
        addRetimeCurve(call, reference);
        call.selection = {{reference.node->id}};
        call.report = "The Retime curve gives the frame that shows. Shape it in the curve editor, or set frames in the "
                      "Reference panel";
        call.report += call.currentClip().sounds.empty() ? "" : ". Sounds do not follow it";
    } else {
        if (const Channel* curve = call.currentClip().channel(retime)) {
            call.report = QString("Removed the retime curve, and its %1. Undo brings them back")
                              .arg(counted(curve->curve.keys.size(), "key"));
            call.outcome.warns = true;
        }
        removeAnimation(call.document, call.context, {&retime.address, 1});
        storeForClip(call.document, call.clip, retime.address, scalarValue(0));
    }
}

/// A key that overtakes the next pushes the later ones on, or the footage would run back to them.
void keyFootageFrame(Call& call, const ChannelId& retime, double shown)
{
    if (const Channel* channel = call.currentClip().channel(retime)) {
        std::vector<Key> keys = channel->curve.keys.all();
        const double now = call.context.frame - channel->offset;
        const double before = evaluate(channel->curve, now).x();
        const auto later = std::ranges::upper_bound(keys, now + frameTolerance, {}, &Key::frame);
        if (later != keys.end() && later->shape.interpolation != Interpolation::Step && before <= later->value.x()
            && later->value.x() < shown) {
            std::for_each(later, keys.end(), [&](Key& key) { key.value.x() += shown - before; });
            call.editClip().channels.at(retime).curve.keys = KeyList(CurveKind::Scalar, keys);
        }
    }
    keyChannel(call.document, call.clip, retime, call.context.frame, scalarValue(shown));
}

void showFrameHere(Call& call)
{
    const NodePose& reference = editedReference(call);
    const ChannelId retime = retimeOf(reference.node->id);
    const FootageTimes times = pictureCodec().measure(reference.node->footage, call.progress);
    const int index = std::min(call.integer("frame"), times.count()) - 1;
    if (isRetimedReference(reference, call.currentClip())) {
        keyFootageFrame(call, retime, index + 1);
        return;
    }
    const double exact = call.context.frame
        - times.starts[index] * (times.inSeconds ? call.document.fps : 1)
            / reference.values.number(Property::ReferenceSpeed);
    // A whole offset is kept where it shows the same frame.
    NodePose rounded = reference;
    rounded.values.setNumber(Property::ReferenceStart, std::round(exact));
    const bool same = footageFrame(call.editor.pose(), rounded, call.currentClip(), times) == index;
    setValue(call.document, call.context, {reference.node->id, Property::ReferenceStart},
             scalarValue(same ? std::round(exact) : exact));
}

void addSoundOfReference(Call& call)
{
    const NodePose& reference = *currentReference(call.editor.pose(), call.selection.nodes);
    call.editClip().sounds.push_back(
        {std::make_shared<Sound>(pictureCodec().soundOf(reference.node->footage, call.progress)),
         reference.values.number(Property::ReferenceStart)});
    if (isRetimedReference(reference, call.currentClip()) || reference.values.number(Property::ReferenceSpeed) != 1) {
        call.report = "The sound plays at its own pace, and does not follow the reference’s speed or curve";
        call.outcome.warns = true;
    }
}

} // namespace

void declareReferences(OperationTable& table)
{
    const QString menu = "View/Reference";
    const Need some{"The clip has no reference", [](const Query& query) {
                        return currentReference(query.editor.pose(), query.editor.selection().nodes) != nullptr;
                    }};
    const auto sourceParameters = [](const QString& label) {
        return std::vector{
            parameter::other(ParameterType::File, "file", label),
            parameter::choice("place", "Where it shows", "panel", infoOf(Property::ReferencePlace).choices),
            parameter::other(ParameterType::Node, "camera", "The only camera that it shows in")};
    };
    table.push_back({.id = "add.reference",
                     .label = "Reference…",
                     .summary = "Link a video, a picture or a numbered sequence to animate from",
                     .menu = "Add",
                     .group = 3,
                     .synonyms = "movie footage image plane background rotoscope",
                     .step = "Add reference",
                     .parameters = sourceParameters("A video, a picture, or pictures with #s for their number"),
                     .run = [](Call& call) { addReference(call, false); }});
    table.push_back({.id = "add.storyboard",
                     .label = "Storyboard…",
                     .summary = "Link a folder of pictures, and spread them over the clip with a key for each",
                     .menu = "Add",
                     .group = 3,
                     .synonyms = "animatic boards panels reference",
                     .step = "Add storyboard",
                     .parameters = sourceParameters("The folder"),
                     .run = [](Call& call) { addReference(call, true); }});
    table.push_back(
        {.id = "reference.relink",
         .label = "Find Footage…",
         .summary = "Point the reference at a file that has moved, or at another. Its timing stays",
         .menu = menu,
         .group = 2,
         .synonyms = "relink replace missing video",
         .parameters = {parameter::other(ParameterType::File, "file", "The video, the pictures or the folder")},
         .needs = some,
         .run = relinkReference});
    table.push_back({.id = "reference.move",
                     .label = "Move Reference",
                     .summary = "Make the reference play later, by its offset or its keys",
                     .parameters = {parameter::frames("frames", "Frames", {}, -limits::frame, limits::frame)},
                     .needs = some,
                     .run = shiftReference});
    table.push_back({.id = "reference.retime",
                     .label = "Retime by a Curve",
                     .summary = "Give the reference a curve that says which of its frames shows",
                     .menu = menu,
                     .group = 2,
                     .synonyms = "time remap video",
                     .parameters = {switchParameter()},
                     .needs = some,
                     .checked =
                         [](const Query& query) {
                             const NodePose* own =
                                 currentReference(query.editor.pose(), query.editor.selection().nodes);
                             return own && isRetimedReference(*own, query.editor.clip());
                         },
                     .run = switchRetime});
    table.push_back(
        {.id = "reference.show",
         .label = "Show Frame Here",
         .summary = "Have a frame of the reference show at the playhead, by its offset or a key of its retime curve",
         .parameters = {parameter::integer("frame", "Counted from 1", {}, 1, limits::footageFrames)},
         .needs = some,
         .run = showFrameHere});
    table.push_back({.id = "reference.sound",
                     .label = "Add Its Sound",
                     .summary = "Copy the reference's sound into the clip, where the video begins",
                     .menu = menu,
                     .group = 2,
                     .synonyms = "video audio",
                     .step = "Add sound",
                     .needs = some,
                     .run = addSoundOfReference});
}

} // namespace keyarc
