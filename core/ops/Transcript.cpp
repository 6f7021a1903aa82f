#include "core/ops/Transcript.h"

#include "core/ops/Addresses.h"
#include "core/ops/Replay.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QLocale>

namespace keyarc {
namespace {

QString literalOf(const QVariant& value)
{
    const auto listOf = [](const auto& items) {
        QStringList literals;
        std::ranges::transform(items, std::back_inserter(literals), [](const auto& item) { return literalOf(item); });
        return QString('[' + literals.join(", ") + ']');
    };
    switch (value.typeId()) {
    case QMetaType::UnknownType: return "None";
    case QMetaType::Bool: return value.toBool() ? "True" : "False";
    case QMetaType::Int:
    case QMetaType::Double: {
        const double number = value.toDouble();
        return QString::number(number, std::abs(number) < 1e-4 ? 'g' : 'f', QLocale::FloatingPointShortest);
    }
    case QMetaType::QStringList: return listOf(value.toStringList());
    case QMetaType::QString: {
        // Python reads a JSON string as JSON does. A patch is full of double quotes, and reads better in single ones.
        const QString quoted =
            QString::fromUtf8(QJsonDocument(QJsonArray{value.toString()}).toJson(QJsonDocument::Compact))
                .mid(1)
                .chopped(1);
        const QString text = value.toString();
        const bool plain =
            std::ranges::none_of(text, [](QChar letter) { return letter < ' ' || letter == '\'' || letter == '\\'; });
        return plain && text.contains('"') ? QString('\'' + text + '\'') : quoted;
    }
    default:
        return value.metaType() == QMetaType::fromType<InputFile>() ? literalOf(value.value<InputFile>().path)
                                                                    : listOf(value.value<QList<double>>());
    }
}

QString callOf(const Step& step)
{
    if (step.id == "property.set" || step.id == "property.key") {
        const QString value = step.arguments.contains("value") ? ", " + literalOf(step.arguments["value"]) : QString();
        return "scene." + step.id.section('.', 1) + '(' + literalOf(step.arguments["property"]) + value + ')';
    }
    QStringList parts{literalOf(step.id)};
    for (const Parameter& parameter : operationCalled(step.id).parameters) {
        if (step.arguments.contains(parameter.name)) {
            parts << parameter.name + '=' + literalOf(step.arguments[parameter.name]);
        }
    }
    return "scene.apply(" + parts.join(", ") + ")";
}

} // namespace

QStringList Transcript::linesFor(const Action& action)
{
    const bool resting = m_resting;
    QStringList lines = modeLines(action);
    const std::vector<Step> steps = stepsOf(action);
    for (const Step& step : steps) {
        const bool namesItsSubject = step.arguments.contains("property") || step.id == "scene.patch";
        if (!namesItsSubject) {
            lines += selectionLines(action.before, operationCalled(step.id).target != Target::Nodes);
        }
        lines << callOf(step);
        if (action.operation) {
            // Keys that the script was not told to select are not selected there.
            const bool keysKnown = m_selection && m_selection->keys == action.before.selection.keys;
            m_selection = keysKnown ? std::optional(action.after.selection) : std::nullopt;
            m_context = action.contextAfter;
            m_resting = action.restingAfter;
        } else if (step.id == "scene.patch" || step.id.startsWith("keys.")) {
            m_selection.reset();
        }
    }
    constexpr int longestLine = 50'000;
    const bool tooLong = std::ranges::any_of(lines, [](const QString& line) { return line.size() > longestLine; });
    if (action.before.document != action.after.document) {
        noteUndoStep(tooLong ? 0 : static_cast<int>(steps.size()));
    }
    if (tooLong) {
        forget();
        m_autoKey = m_stepped = std::nullopt;
        m_resting = resting;
        return {QString("# %1: too much data to show as a line").arg(action.label.simplified())};
    }
    return lines;
}

QStringList Transcript::linesForUndo(int steps)
{
    forget();
    std::vector<int>& from = steps < 0 ? m_done : m_undone;
    std::vector<int>& to = steps < 0 ? m_undone : m_done;
    int total = 0;
    for (int step = 0; step < std::abs(steps); ++step) {
        total += to.emplace_back(from.empty() ? 1 : from.back());
        from.resize(std::max<std::size_t>(from.size(), 1) - 1);
    }
    const QString call =
        QString("scene.%1(%2)").arg(steps < 0 ? "undo" : "redo", total == 1 ? "" : QString::number(total));
    return total == 0 ? QStringList() : QStringList(call);
}

QString Transcript::lineForRunning(const QString& path)
{
    return "scene.run(" + literalOf(path) + ')';
}

void Transcript::noteScript(const SceneEditor& before, const SceneEditor& after)
{
    forget();
    // It may have set a mode that the lines before it had set otherwise.
    const auto keepIfSame = [](std::optional<bool>& known, bool now) { known = known == now ? known : std::nullopt; };
    keepIfSame(m_autoKey, after.autoKey());
    keepIfSame(m_stepped, after.isStepping());
    m_resting = before.isResting() == after.isResting() ? m_resting : after.isResting();
    if (const int steps = after.history().stepsBeyond(before.history()); before.document() != after.document()) {
        steps > 0 ? noteUndoStep(steps) : void();
    } else if (!m_done.empty()) {
        m_done.back() += steps;
    }
}

void Transcript::forget()
{
    m_selection.reset();
    m_context.reset();
}

void Transcript::noteUndoStep(int scriptSteps)
{
    m_done.push_back(scriptSteps);
    m_undone.clear();
}

QStringList Transcript::modeLines(const Action& action)
{
    const EditContext& wanted = action.context;
    const EditContext known = m_context.value_or(EditContext());
    const Clip& clip = *action.before.document.clips[wanted.clip];
    QStringList lines;
    const auto set = [&](const QString& name, bool differs, const QVariant& value) {
        if (differs) {
            lines << "scene." + name + " = " + literalOf(value);
        }
        return differs;
    };
    const Document& document = action.before.document;
    const bool otherClip = set("clip", m_context ? known.clip != wanted.clip : document.clips.size() > 1,
                               clipCalled(document, clip.name) == wanted.clip ? QVariant(clip.name) : wanted.clip);
    const bool otherLayer = set("layer", m_context && !otherClip ? known.layer != wanted.layer : !clip.layers.empty(),
                                layerNumber(clip, wanted.layer));
    if (otherClip || otherLayer) {
        m_selection.reset();
    }
    const bool otherFrame = set("frame", !m_context || otherClip || known.frame != wanted.frame, wanted.frame);
    set("auto_key", m_autoKey != wanted.autoKey, wanted.autoKey);
    set("stepped", m_stepped != wanted.stepped, wanted.stepped);
    if (!action.operation || !action.operation->resting) {
        set("rest_pose", m_resting != action.resting || (otherFrame && action.resting), action.resting);
    }
    m_context = wanted;
    m_autoKey = wanted.autoKey;
    m_stepped = action.operation ? action.contextAfter.stepped : wanted.stepped;
    m_resting = action.resting;
    return lines;
}

QStringList Transcript::selectionLines(const EditorState& state, bool withKeys)
{
    const Selection& wanted = state.selection;
    QStringList lines;
    Selection unkeyed = wanted;
    unkeyed.keys = m_selection ? m_selection->keys : KeySelection();
    if (m_selection != unkeyed) {
        QStringList names;
        std::ranges::transform(wanted.nodes, std::back_inserter(names),
                               [&](NodeId id) { return state.document.node(id).name; });
        QStringList parts{literalOf(names)};
        if (wanted.shape >= 0) {
            parts << QString("shape=%1").arg(wanted.shape);
        }
        if (!wanted.points.empty()) {
            parts << "points="
                    + literalOf(QVariant::fromValue(QList<double>(wanted.points.begin(), wanted.points.end())));
        }
        if (wanted.plant >= 0) {
            parts << QString("plant=%1").arg(wanted.plant);
        }
        if (wanted.flight >= 0) {
            parts << QString("flight=%1").arg(wanted.flight);
        }
        lines << "scene.select(" + parts.join(", ") + ")";
        m_selection = wanted;
        m_selection->keys.clear();
    }
    if (m_selection && withKeys && m_selection->keys != wanted.keys) {
        const Clip& clip = *state.document.clips[state.clip];
        QStringList entries;
        for (const auto& [id, frames] : wanted.keys.asKeyValueRange()) {
            const bool all = frames.size() == countOf(keysBetween(clip, {&id, 1}));
            entries << literalOf(channelName(state, id)) + ": "
                    + literalOf(all ? QVariant() : QVariant::fromValue(frames));
        }
        lines << "scene.select_keys({" + entries.join(", ") + "})";
        m_selection->keys = wanted.keys;
    }
    return lines;
}

} // namespace keyarc
