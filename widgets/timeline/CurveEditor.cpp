#include "widgets/timeline/CurveEditor.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/timeline/ChannelTree.h"
#include "widgets/timeline/KeyCommands.h"

#include <QMenu>
#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>

namespace keyarc {

CurveEditor::CurveEditor(Editor& editor, Commands& commands)
    : m_editor(editor)
    , m_channels(editor)
    , m_view(new CurveView(editor, m_channels))
{
    Commands::setScope(*this, "keys");
    addKeyCommands(commands, editor, m_channels);
    commands.add({.id = "curves.frameSelected",
                  .label = "Frame Selected Keys",
                  .menu = "View/Curves",
                  .group = 3,
                  .keys = {"F"},
                  .run = [this] { m_view->frameCurves(false); },
                  .scope = "keys"});
    commands.add({.id = "curves.frameAll",
                  .label = "Frame All Curves",
                  .menu = "View/Curves",
                  .group = 3,
                  .keys = {"A"},
                  .run = [this] { m_view->frameCurves(true); },
                  .scope = "keys"});
    connect(&m_channels, &Channels::shownChanged, &commands, &Commands::refreshSoon);

    QToolBar* bar = makeBar("Curve tools");
    addButtons(*bar, commands,
               {"keys.insert", "keys.delete", "", "interpolation.spline", "interpolation.linear", "interpolation.step",
                "", "tangent.auto", "tangent.catmullRom", "tangent.tcb", "tangent.free", "tangent.broken", ""});
    addTcbSliders(*bar);
    bar->addSeparator();
    addPlaceFields(*bar);
    addStretch(*bar);
    QMenu* menu = makeMenu(commands, "Key");
    addMenuButton(*bar, menu, "Key");
    connect(m_view, &DragSurface::menuRequested, menu, [menu](const QPoint& at) { menu->popup(at); });
    addButtons(*bar, commands, {"curves.frameSelected", "curves.frameAll"});

    auto* splitter = new QSplitter;
    splitter->addWidget(new ChannelTree(editor, m_channels));
    splitter->addWidget(m_view);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({230, 900});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(splitter, 1);
}

void CurveEditor::follow(const std::function<void()>& show)
{
    connect(&m_editor, &Editor::documentChanged, this, show);
    connect(&m_editor, &Editor::selectionChanged, this, show);
    connect(m_view, &CurveView::activeLineChanged, this, show);
    show();
}

void CurveEditor::addTcbSliders(QToolBar& bar)
{
    const QStringList names{"Tension", "Continuity", "Bias"};
    for (int which = 0; which < 3; ++which) {
        auto* slider =
            new NumberField(names[which], {.step = 0.01, .decimals = 2, .minimum = -1, .maximum = 1, .slider = true});
        slider->setTag(names[which], colors::dimText);
        slider->setFixedWidth(slider->sizeHint().width() - 8);
        slider->bind(m_editor, "Set " + names[which].toLower(),
                     [which](EditorState& state, const EditContext&, const NumberChange& change) {
                         setTangent(state.document, state.clip, state.selection.keys, Tangent::Tcb);
                         changeShapes(state.document, state.clip, state.selection.keys, [&](KeyShape& shape) {
                             shape.tcb[which] = std::clamp(change.appliedTo(shape.tcb[which]), -1.0, 1.0);
                         });
                     });
        follow([this, slider, which] {
            const KeyShape* shape = selectedShape(m_editor);
            slider->setEnabled(shape != nullptr);
            slider->setValue(shape ? shape->tcb[which] : 0);
        });
        bar.addWidget(slider);
    }
}

void CurveEditor::addPlaceFields(QToolBar& bar)
{
    auto* frame = new NumberField("Key frame", {.step = 0.2, .decimals = 0, .typedFractions = true});
    auto* value = new NumberField("Key value", {});
    frame->setTag("Frame", colors::dimText);
    value->setTag("Value", colors::dimText);

    // The fields show the first selected key. A typed frame moves the others with it; a typed value goes to them all.
    frame->bind(m_editor, "Move keys", [](EditorState& state, const EditContext&, const NumberChange& change) {
        const double first = state.selection.keys.isEmpty() ? 0 : state.selection.keys.first().front();
        changeKeys(state.document, state.clip, state.selection.keys,
                   [&](const ChannelId&, const Curve& curve, int index) {
                       Key key = curve.keys.key(index);
                       key.frame = change.appliedTo(first) + (key.frame - first);
                       return key;
                   });
    });
    const auto graphs = std::make_shared<std::map<ChannelId, std::shared_ptr<const Graph>>>();
    value->bind(
        m_editor, "Set key values",
        [this, graphs](EditorState& state, const EditContext&, const NumberChange& change) {
            const int angle = m_view->activeLine();
            changeKeys(state.document, state.clip, state.selection.keys,
                       [&](const ChannelId& id, const Curve&, int index) {
                           const Graph& graph = *graphs->at(id);
                           const int line = graph.lineCount() == 1 ? 0 : angle;
                           return graph.keyWithValue(index, line, change.appliedTo(graph.values(line)[index]));
                       });
        },
        [this, graphs] {
            graphs->clear();
            for (const ChannelId& id : m_editor.selection().keys.keys()) {
                (*graphs)[id] = m_channels.graph(id);
            }
        });

    follow([this, frame, value] {
        const KeySelection& keys = m_editor.selection().keys;
        frame->setEnabled(!keys.isEmpty());
        value->setEnabled(!keys.isEmpty());
        if (!keys.isEmpty()) {
            const auto graph = m_channels.graph(keys.firstKey());
            const int index = graph->curve().keys.countUpTo(keys.first().front()) - 1;
            frame->setValue(keys.first().front());
            value->setValue(graph->values(graph->lineCount() == 1 ? 0 : m_view->activeLine())[index]);
            value->setStep(infoOf(keys.firstKey().address.property).step);
        }
    });
    for (NumberField* field : {frame, value}) {
        field->setFixedWidth(field->sizeHint().width());
        bar.addWidget(field);
    }
}

} // namespace keyarc
