#include "widgets/keys/KeyFields.h"

#include "core/edit/keys/KeyShapes.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/NumberField.h"

#include <QToolBar>

namespace keyarc {
namespace {

/// Adds the field, and keeps it showing `value`, which is asked only while keys are selected.
std::function<void()> follow(QToolBar& bar, SceneEditor& editor, NumberField* field, const QString& tag,
                             const std::function<double()>& value)
{
    field->setTag(tag, colors::dimText);
    field->setFixedWidth(field->sizeHint().width() + (tag.size() > 1 ? 6 : -8));
    bar.addWidget(field);
    auto show = [&editor, field, value] {
        field->setEnabled(!editor.selection().keys.isEmpty());
        field->setValue(field->isEnabled() ? value() : 0);
    };
    QObject::connect(&editor, &SceneEditor::documentChanged, field, show);
    QObject::connect(&editor, &SceneEditor::selectionChanged, field, show);
    show();
    return show;
}

} // namespace

void addFrameField(QToolBar& bar, SceneEditor& editor)
{
    auto* field = new NumberField("Key frame", {.step = 0.2, .decimals = 0, .typedFractions = true});
    field->bind(editor, "Move keys", [](EditorState& state, const EditContext&, const NumberChange& change) {
        const double first =
            state.selection.keys.isEmpty() ? 0 : rangeOf(*state.document.clips[state.clip], state.selection.keys).start;
        retimeKeys(state.document, state.clip, state.selection.keys, {.shift = change.appliedTo(first) - first});
    });
    follow(bar, editor, field, "Frame", [&editor] { return rangeOf(editor.clip(), editor.selection().keys).start; });
}

void addValueField(QToolBar& bar, SceneEditor& editor, const Channels& channels, const CurveView& view)
{
    auto* field = new NumberField("Key value", {});
    const auto lineOf = [&view](const Graph& graph) {
        return graph.hasSeveralLines() ? std::min(view.activeLine(), graph.isRotation() ? timingLine : speedLine) : 0;
    };
    const auto graphs = std::make_shared<std::map<ChannelId, std::shared_ptr<const Graph>>>();
    const auto apply = [=](EditorState& state, const EditContext&, const NumberChange& change) {
        changeKeys(state.document, state.clip, state.selection.keys, [&](const ChannelId& id, const Curve&, int index) {
            const Graph& graph = *graphs->at(id);
            return graph.keyWithValue(index, lineOf(graph), change.appliedTo(graph.values(lineOf(graph))[index]));
        });
    };
    field->bind(editor, "Set key values", apply, [&editor, &channels, graphs] {
        graphs->clear();
        for (const ChannelId& id : editor.selection().keys.keys()) {
            (*graphs)[id] = channels.graph(id);
        }
    });
    const auto show = follow(bar, editor, field, "Value", [&editor, &channels, field, lineOf] {
        const KeySelection& keys = editor.selection().keys;
        const auto graph = channels.graph(keys.firstKey());
        field->setStep(infoOf(keys.firstKey().address.property).step);
        return graph->values(lineOf(*graph))[graph->curve().keys.countUpTo(keys.first().front()) - 1];
    });
    QObject::connect(&view, &CurveView::activeLineChanged, field, show);
    QObject::connect(&channels, &Channels::shownChanged, field, show);
}

void addTcbSliders(QToolBar& bar, SceneEditor& editor)
{
    const QStringList names{"Tension", "Continuity", "Bias"};
    for (int which = 0; which < 3; ++which) {
        auto* slider =
            new NumberField(names[which], {.step = 0.01, .decimals = 2, .minimum = -1, .maximum = 1, .slider = true});
        slider->bind(editor, "Set " + names[which].toLower(),
                     [which](EditorState& state, const EditContext&, const NumberChange& change) {
                         setTangent(state.document, state.clip, state.selection.keys, Tangent::Tcb);
                         changeShapes(state.document, state.clip, state.selection.keys, [&](KeyShape& shape) {
                             shape.tcb[which] = std::clamp(change.appliedTo(shape.tcb[which]), -1.0, 1.0);
                         });
                     });
        follow(bar, editor, slider, names[which].left(1),
               [&editor, which] { return selectedShape(editor).value_or(KeyShape()).tcb[which]; });
    }
}

} // namespace keyarc
