#include "widgets/panels/PairsDialog.h"

#include "core/edit/rig/PairChecks.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Symmetry.h"
#include "widgets/controls/Controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace keyarc {
namespace {

class PairsDialog : public QDialog {
public:
    PairsDialog(QWidget& window, SceneEditor& editor, NodeId member)
        : QDialog(&window)
        , m_editor(editor)
        , m_document(editor.document())
        , m_root(characterRoot(m_document, editor.clip(), member))
        , m_nodes(m_document.branches({&m_root, 1}))
    {
        for (const Limb& limb : limbsOf(m_document, editor.clip())) {
            std::erase_if(m_nodes, [&](NodeId id) { return id != m_root && (id == limb.target || id == limb.pole); });
        }
        setWindowTitle("Left and Right");
        auto* help = new QLabel("A mirrored pose goes from each node to its partner. Choose a row to see its nodes in "
                                "the viewport, or to correct it.");
        help->setProperty("role", "help");
        help->setWordWrap(true);
        m_list->setObjectName("Pairs");
        m_list->setAccessibleName("Pairs");
        m_list->setHeaderLabels({"Left", "Right", "Paired by"});
        m_list->setRootIsDecorated(false);
        m_list->header()->setSectionResizeMode(QHeaderView::Stretch);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* form = new QFormLayout(this);
        form->addRow(help);
        form->addRow(m_list);
        form->addRow("Partner", m_partner);
        form->addRow("Mirror along", m_axis);
        form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(m_list, &QTreeWidget::currentItemChanged, this, &PairsDialog::showCurrent);
        connect(m_partner, &QComboBox::activated, this, [this](int index) {
            const NodeId node = current().left;
            choosePair(m_document, node, index == 0 ? noNode : (index == 1 ? node : m_nodes[index - 2]));
            fill(node);
        });
        connect(m_axis, &QComboBox::activated, this, [this](int index) {
            m_document.scene.setNumber(Property::MirrorAxis, index);
            fill(current().left);
        });
        fill(member);
        resize(480, 520);
        move(window.mapToGlobal(QPoint(12, 90)));
    }

    [[nodiscard]] const Document& document() const { return m_document; }

private:
    [[nodiscard]] const Pair& current() const { return m_rows[std::max(m_list->currentIndex().row(), 0)]; }

    void fill(NodeId chosen)
    {
        const Symmetry symmetry = symmetryOf(m_document, m_editor.clip(), m_root);
        m_rows = symmetry.pairs;
        for (const NodeId id : m_nodes) {
            if (const Node& node = m_document.node(id); symmetry.partnerOf(id) == id) {
                m_rows.push_back(
                    {id, id, node.values.choice<NodeId>(Property::Pair) == id ? PairedBy::Choice : PairedBy::Symmetry});
            }
        }
        {
            const QSignalBlocker quiet(m_list);
            m_list->clear();
            for (const Pair& pair : m_rows) {
                static const QStringList reasons{"your choice", "name", "symmetry", "its limb"};
                const bool alone = pair.left == pair.right;
                auto* item = new QTreeWidgetItem(
                    m_list,
                    {m_document.node(pair.left).name, alone ? "(in the middle)" : m_document.node(pair.right).name,
                     alone && pair.by != PairedBy::Choice ? QString() : reasons[static_cast<int>(pair.by)]});
                if (pair.left == chosen || pair.right == chosen) {
                    m_list->setCurrentItem(item);
                }
            }
        }
        int found = 0;
        symmetry.normal.cwiseAbs().maxCoeff(&found);
        const int axis = m_document.scene.choice<int>(Property::MirrorAxis);
        m_axis->setItems({axis == 0 ? QString("Automatic (%1)").arg(QChar('X' + found)) : "Automatic", "X", "Y", "Z"},
                         axis);
        showCurrent();
    }

    void showCurrent()
    {
        const Pair pair = current();
        QStringList items{"Automatic", "None: in the middle"};
        std::ranges::transform(m_nodes, std::back_inserter(items), [&](NodeId id) { return m_document.node(id).name; });
        const int chosen = pair.left == pair.right
            ? 1
            : 2 + static_cast<int>(std::ranges::find(m_nodes, pair.right) - m_nodes.begin());
        m_partner->setItems(items, pair.by == PairedBy::Choice ? chosen : 0);
        m_partner->setEnabled(pair.by != PairedBy::Limb);
        m_editor.select(pair.left == pair.right ? std::vector{pair.left} : std::vector{pair.right, pair.left});
    }

    SceneEditor& m_editor;
    Document m_document;
    NodeId m_root;
    std::vector<NodeId> m_nodes;
    std::vector<Pair> m_rows; ///< A node on the centre line is paired with itself.
    QTreeWidget* m_list = new QTreeWidget;
    Choice* m_partner = new Choice("Partner");
    Choice* m_axis = new Choice("Mirror along");
};

} // namespace

void editPairs(QWidget& window, SceneEditor& editor, NodeId member)
{
    const std::vector<NodeId> selected = editor.selection().nodes;
    PairsDialog dialog(window, editor, member);
    const bool accepted = dialog.exec() == QDialog::Accepted;
    editor.select(selected);
    if (accepted) {
        editor.edit("Pair left and right",
                    [&](EditorState& state, const EditContext&) { state.document = dialog.document(); });
    }
}

} // namespace keyarc
