#include "widgets/panels/LayerPanel.h"

#include "core/base/Error.h"
#include "core/edit/clips/Layers.h"
#include "widgets/controls/Controls.h"
#include "widgets/editor/Jobs.h"

#include <QHeaderView>
#include <QLabel>
#include <QVBoxLayout>
#include <utility>

namespace keyarc {
namespace {

constexpr int muteColumn = 1;

int layerOf(const QTreeWidgetItem* item)
{
    return item->data(0, Qt::UserRole).toInt();
}

} // namespace

LayerPanel::LayerPanel(Editor& editor, Commands& commands)
    : m_editor(editor)
{
    addCommands(commands);
    QToolBar* bar = makeBar("Layer tools");
    addButtons(*bar, commands, {"layer.add", "layer.remove", "", "layer.zero", "layer.merge"});

    m_list->setObjectName("Layer list");
    m_list->setAccessibleName("Layers");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setEditTriggers(QTreeWidget::NoEditTriggers);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setMinimumSectionSize(26);
    m_list->header()->setDefaultSectionSize(26);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(m_list, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        if (const int id = layerOf(item); column == muteColumn && id != baseLayer) {
            m_editor.edit("Mute or unmute layer", [&](EditorState& state, const EditContext&) {
                setLayerMuted(state.document, state.clip, id, !m_editor.clip().layer(id).muted);
            });
        }
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this,
            [this](const QTreeWidgetItem* item) { item ? m_editor.setLayer(layerOf(item)) : void(); });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item, int column) { column == 0 ? m_list->editItem(item) : void(); });
    connect(m_list, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        m_editor.edit("Rename layer", [&](EditorState& state, const EditContext&) {
            renameLayer(state.document, state.clip, layerOf(item), item->text(0));
        });
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stacked(bar, m_list), 1);
    connect(&editor, &Editor::documentChanged, this, &LayerPanel::showLayers);
    connect(&editor, &Editor::poseChanged, this, &LayerPanel::showWeight);
}

void LayerPanel::addCommands(Commands& commands)
{
    const auto add = [&](Command command) {
        command.menu = "Key/Layers";
        command.group = 4;
        commands.add(command);
    };
    const auto onLayer = [this] { return m_editor.layer() != baseLayer; };
    add({.id = "layer.add",
         .label = "New Layer",
         .help = "Keys set on it are added to the motion below",
         .run = [this] {
             m_editor.edit("New layer", [](EditorState& state, const EditContext&) {
                 state.layer = addLayer(state.document, state.clip);
                 state.selection.keys.clear();
             });
             parentWidget()->show();
             parentWidget()->raise();
         }});
    add({.id = "layer.remove",
         .label = "Delete Layer",
         .help = "With its keys",
         .run = m_editor.editing(
             "Delete layer",
             [](EditorState& state, const EditContext&) { removeLayer(state.document, state.clip, state.layer); }),
         .enabled = onLayer});
    add({.id = "layer.zero",
         .label = "Set Zero Key",
         .help = "Key the layer to add nothing to the selection here, so that a correction fades in or out",
         .run = m_editor.editing("Set zero key",
                                 [](EditorState& state, const EditContext& context) {
                                     setZeroKeys(state.document, context, state.selection.nodes);
                                 }),
         .enabled = [this, onLayer] { return onLayer() && !m_editor.selection().nodes.empty(); }});
    add({.id = "layer.merge",
         .label = "Merge Layers into Base",
         .help = "Write what the layers add into the base's keys. Muted layers stay",
         .run = [this] { merge(); },
         .enabled = [this] { return !std::ranges::all_of(m_editor.clip().layers, &Layer::muted); }});
}

void LayerPanel::merge()
{
    try {
        const auto merged =
            computeInJob(window(), "Merging layers…",
                         [source = m_editor.document(), clip = m_editor.clipIndex()](Progress& progress) {
                             Document document = source;
                             mergeLayers(document, clip, progress);
                             return document;
                         });
        if (merged) {
            m_editor.edit("Merge layers", [&](EditorState& state, const EditContext&) { state.document = *merged; });
        }
    } catch (const Error& error) {
        emit m_editor.warned(error.message());
    }
}

void LayerPanel::showLayers()
{
    const QSignalBlocker quiet(m_list);
    std::vector<Layer> layers(m_editor.clip().layers.rbegin(), m_editor.clip().layers.rend());
    layers.push_back({baseLayer, "Base"});
    while (m_list->topLevelItemCount() > std::ssize(layers)) {
        delete m_list->topLevelItem(0);
    }
    for (int row = 0; const Layer& layer : layers) {
        QTreeWidgetItem* item =
            row < m_list->topLevelItemCount() ? m_list->topLevelItem(row) : new QTreeWidgetItem(m_list);
        const bool added = layer.id != baseLayer;
        item->setData(0, Qt::UserRole, layer.id);
        item->setText(0, layer.name);
        item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, added));
        // Icons cannot be compared, so setting one always has the list measured again.
        const QString iconName = layer.muted ? "switch.mute.on" : "switch.mute.off";
        if (const QString wanted = added ? iconName : ""; item->data(muteColumn, Qt::UserRole).toString() != wanted) {
            item->setData(muteColumn, Qt::UserRole, wanted);
            item->setIcon(muteColumn, added ? icon(wanted) : QIcon());
        }
        item->setToolTip(muteColumn, added ? "Mute: add nothing" : "");
        if (layer.id == m_editor.layer()) {
            m_list->setCurrentItem(item);
        }
        ++row;
    }
}

void LayerPanel::showWeight()
{
    if (std::exchange(m_weighed, m_editor.layer()) != m_editor.layer()) {
        if (m_footer) {
            // Half-typed text must not reach a layer that is gone.
            std::ranges::for_each(m_footer->findChildren<QWidget*>(),
                                  [this](QWidget* child) { child->disconnect(&m_editor); });
            m_footer->hide();
            m_footer->deleteLater();
        }
        m_footer = new QWidget;
        auto* grid = new QGridLayout(m_footer);
        grid->setContentsMargins(10, 0, 6, 8);
        m_weight = m_weighed == baseLayer
            ? nullptr
            : new PropertyRow(m_editor, {Property::LayerWeight, -1, {m_weighed}, "Weight"}, *grid);
        if (!m_weight) {
            auto* help = new QLabel("A layer adds to the motion below it, so that a few keys can correct a capture.");
            help->setProperty("role", "help");
            help->setWordWrap(true);
            grid->addWidget(help);
        }
        layout()->addWidget(m_footer);
    }
    if (m_weight) {
        m_weight->refresh();
    }
}

} // namespace keyarc
