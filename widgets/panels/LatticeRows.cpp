#include "widgets/panels/LatticeRows.h"

#include "core/edit/deform/Lattices.h"
#include "widgets/controls/Controls.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace keyarc {

void addLatticeRows(SceneEditor& editor, NodeId node, QGridLayout& grid)
{
    const std::vector<NodeId>& lattices = editor.document().node(node).lattices;
    for (int index = 0; index < std::ssize(lattices); ++index) {
        const NodeId lattice = lattices[index];
        const QString name = editor.document().node(lattice).name;
        auto* row = new QHBoxLayout;
        auto* select = new QPushButton(icon("add.lattice"), QString(name).replace('&', "&&"));
        select->setObjectName("Select " + name);
        select->setToolTip("Select it, to edit its points");
        select->setProperty("field", true);
        select->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QObject::connect(select, &QPushButton::clicked, &editor, [&editor, lattice] { editor.select({&lattice, 1}); });
        row->addWidget(select, 1);

        const auto addButton = [&](const QString& iconName, const QString& action, int places) {
            auto* button = new QToolButton;
            button->setIcon(icon(iconName));
            button->setObjectName(action + ' ' + name);
            button->setAccessibleName(button->objectName());
            button->setToolTip(action + " this lattice");
            button->setAutoRaise(true);
            button->setEnabled(index + places >= 0 && index + places < std::ssize(lattices));
            QObject::connect(button, &QToolButton::clicked, &editor,
                             editor.editing(action + " lattice", [=](EditorState& state, const EditContext&) {
                                 reorderLattice(state.document, node, index, places);
                             }));
            row->addWidget(button);
        };
        addButton("up", "Raise", -1);
        addButton("down", "Lower", 1);
        addButton("close", "Leave", 0);
        grid.addLayout(row, grid.rowCount(), 0, 1, 5);
    }
}

} // namespace keyarc
