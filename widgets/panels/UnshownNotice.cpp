#include "widgets/panels/UnshownNotice.h"

#include "core/base/Names.h"
#include "widgets/panels/PictureCard.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace keyarc {
namespace {

/// One use of a picture, with a node and part that show it, if there are any.
struct PicturePlace {
    QString label;
    NodeId node = noNode;
    int part = 0;
};

std::vector<PicturePlace> placesOfPicture(const Document& document, const SharedImage& picture)
{
    std::vector<PicturePlace> places;
    for (const Shared<Material>& material : document.materials) {
        QStringList maps;
        for (const MapInfo& info : mapSlots()) {
            if (material->map(info.slot).image == picture) {
                maps << info.label.toLower();
            }
        }
        if (maps.isEmpty()) {
            continue;
        }
        PicturePlace& place = places.emplace_back(PicturePlace{material->title() + " (" + maps.join(", ") + ')'});
        for (auto node = document.nodes.begin(); node != document.nodes.end() && place.node == noNode; ++node) {
            const std::vector<MaterialId>& parts = (*node)->materials;
            if (const auto part = std::ranges::find(parts, material->id); part != parts.end()) {
                place.node = (*node)->id;
                place.part = static_cast<int>(part - parts.begin());
            }
        }
    }
    for (const Shared<Node>& node : document.nodes) {
        if (node->image == picture) {
            places.push_back({node->name + " (image)", node->id});
        }
    }
    return places;
}

} // namespace

UnshownNotice::UnshownNotice(SceneEditor& editor, Commands& commands, const PictureChecks& checks)
    : m_editor(editor)
    , m_checks(checks)
{
    const QString id = "material.unshown";
    commands.add({.id = id,
                  .label = "Textures Not Shown…",
                  .menu = "Node/Material",
                  .group = 4,
                  .help = "List the pictures that Keyarc keeps but cannot draw, and why",
                  .run = [this] { showList(); },
                  .enabled = [&checks] { return !checks.unshown().empty(); }});
    auto* label = new QLabel;
    label->setObjectName("Unshown textures");
    label->setProperty("role", "changed");
    label->setTextFormat(Qt::PlainText);
    auto* button = new QToolButton;
    button->setObjectName(id);
    button->setText("Details…");
    button->setToolTip(commands.action(id)->toolTip());
    button->setProperty("field", true);
    connect(button, &QToolButton::clicked, this, [&commands, id] { commands.run(id); });
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(label);
    layout->addWidget(button);

    const auto refresh = [this, label, &commands] {
        const std::vector<SharedImage>& unshown = m_checks.unshown();
        setVisible(!unshown.empty());
        commands.refreshSoon();
        if (!unshown.empty()) {
            const QString first = fontMetrics().elidedText(pictureTitle(*unshown.front()), Qt::ElideMiddle, 180);
            label->setText(unshown.size() == 1 ? "“" + first + "” cannot be shown"
                                               : "“" + first + "” and " + counted(unshown.size() - 1, "other texture")
                                   + " cannot be shown");
        }
    };
    connect(&checks, &PictureChecks::changed, this, refresh);
    refresh();
}

void UnshownNotice::showList()
{
    QDialog dialog(window());
    dialog.setWindowTitle("Textures Not Shown");
    auto* about =
        new QLabel("Surfaces are drawn without these pictures. They stay in the scene, and are kept for export. "
                   "An export’s report names any that its format cannot hold.");
    about->setWordWrap(true);
    auto* list = new QTreeWidget;
    list->setAccessibleName("Textures");
    list->setHeaderLabels({"Picture", "Why it is not shown", "Used by"});
    list->setRootIsDecorated(false);
    list->header()->setStretchLastSection(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    std::vector<PicturePlace> places;
    for (const SharedImage& picture : m_checks.unshown()) {
        const QString& fault = m_checks.find(picture)->fault;
        for (const PicturePlace& place : placesOfPicture(m_editor.document(), picture)) {
            new QTreeWidgetItem(list,
                                {pictureTitle(*picture) + "   ", fault + "   ",
                                 place.label + (place.node == noNode ? ", on no part" : "")});
            places.push_back(place);
        }
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* follow = buttons->addButton("&Show in Inspector", QDialogButtonBox::AcceptRole);
    follow->setObjectName("Show in inspector");
    follow->setDefault(true);
    const auto chosen = [&] { return places.at(list->indexOfTopLevelItem(list->currentItem())); };
    connect(list, &QTreeWidget::currentItemChanged, &dialog,
            [&](const QTreeWidgetItem* item) { follow->setEnabled(item && chosen().node != noNode); });
    connect(list, &QTreeWidget::itemDoubleClicked, follow, &QPushButton::click);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    list->setCurrentItem(list->topLevelItem(0));
    auto* layout = new QVBoxLayout(&dialog);
    layout->setSpacing(10);
    layout->addWidget(about);
    layout->addWidget(list);
    layout->addWidget(buttons);
    dialog.resize(960, 380);
    const bool follows = dialog.exec() == QDialog::Accepted;
    list->disconnect(&dialog);
    if (follows && chosen().node != noNode) {
        emit followed(chosen().node, chosen().part);
    }
}

} // namespace keyarc
