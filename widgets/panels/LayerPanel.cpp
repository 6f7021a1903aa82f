#include "widgets/panels/LayerPanel.h"

#include "core/ops/Addresses.h"
#include "widgets/controls/Controls.h"

#include <QHeaderView>
#include <QLabel>
#include <QVBoxLayout>
#include <utility>

namespace keyarc {
namespace {

constexpr int modeColumn = 1;
constexpr int soloColumn = 2;
constexpr int muteColumn = 3;

int layerOf(const QTreeWidgetItem* item)
{
    return item->data(0, Qt::UserRole).toInt();
}

} // namespace

LayerPanel::LayerPanel(SceneEditor& editor, Commands& commands)
    : m_editor(editor)
{
    for (const QString id : {"layer.add", "layer.fromClip"}) {
        commands.follow(id, [this] {
            parentWidget()->show();
            parentWidget()->raise();
        });
    }
    QToolBar* bar = makeBar("Layer tools");
    addButtons(
        *bar, commands,
        {"layer.add", "layer.remove", "layer.raise", "layer.lower", "layer.mask", "layer.zero", "layer.mergeDown"});
    addMenuButton(*bar, makeMenu(commands, "Key/Layers"), "All the commands on layers", "more");

    m_list->setObjectName("Layer list");
    m_list->setAccessibleName("Layers");
    m_list->setColumnCount(4);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setEditTriggers(QTreeWidget::NoEditTriggers);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setMinimumSectionSize(26);
    m_list->header()->setDefaultSectionSize(26);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(m_list, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        const int id = layerOf(item);
        const Arguments layer{{"layer", layerNumber(m_editor.clip(), id)}};
        if (id != baseLayer && column == muteColumn) {
            m_editor.perform("layer.mute", {{"layer", layer["layer"]}, {"on", !m_editor.clip().layer(id).muted}});
        } else if (id != baseLayer && column != 0) {
            m_editor.perform(column == soloColumn ? "layer.solo" : "layer.override", layer);
        }
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this,
            [this](const QTreeWidgetItem* item) { item ? m_editor.setLayer(layerOf(item)) : void(); });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this,
            [this](QTreeWidgetItem* item, int column) { column == 0 ? m_list->editItem(item) : void(); });
    connect(m_list, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        m_editor.perform("layer.rename",
                         {{"layer", layerNumber(m_editor.clip(), layerOf(item))}, {"name", item->text(0)}});
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stacked(bar, m_list), 1);
    connect(&editor, &SceneEditor::documentChanged, this, &LayerPanel::showLayers);
    connect(&editor, &SceneEditor::poseChanged, this, &LayerPanel::showWeight);
}

void LayerPanel::showLayers()
{
    const QSignalBlocker quiet(m_list);
    std::vector<Layer> layers(m_editor.clip().layers.rbegin(), m_editor.clip().layers.rend());
    layers.push_back({baseLayer, m_editor.clip().hasStrips() ? "Base and strips" : "Base"});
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
        const auto showSwitch = [&](int column, const QString& name, const QString& help) {
            showIcon(*item, column, added ? name : "");
            item->setToolTip(column, added ? help : "");
        };
        showSwitch(modeColumn, layer.overrides ? "layer.override" : "layer.adds",
                   layer.overrides ? "It overrides the motion below. Click to have it add"
                                   : "It adds to the motion below. Click to have it override");
        showSwitch(soloColumn, layer.solo ? "switch.solo.on" : "switch.solo.off",
                   "Solo: play only the base and the soloed layers");
        showSwitch(muteColumn, layer.muted ? "switch.mute.on" : "switch.mute.off", "Mute: do not play");
        showIcon(*item, 0, layer.mask ? "layer.mask" : "");
        item->setToolTip(0, layer.mask ? "<nobr>Masked to " + layer.mask->name.toHtmlEscaped() + "</nobr>" : "");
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
            // Disconnected, so that half-typed text cannot be applied to a deleted layer.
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
            auto* help = new QLabel("A layer adds to the motion below it, so that a few keys can correct a capture, or "
                                    "overrides part of it.");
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
