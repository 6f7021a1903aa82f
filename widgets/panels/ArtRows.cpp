#include "widgets/panels/ArtRows.h"

#include "core/edit/art/Groups.h"
#include "core/pictures/ArtHost.h"
#include "widgets/controls/Controls.h"
#include "widgets/render/flat/ArtThumbnail.h"

#include <QCompleter>
#include <QKeyEvent>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>

namespace keyarc {
namespace {

const Lettering* activeLettering(const SceneEditor& editor)
{
    const Node* node = editor.document().find(editor.selection().active());
    return node ? node->lettering.get() : nullptr;
}

/// Enter takes the words, and Shift+Enter starts a line.
class WordsField : public QPlainTextEdit {
public:
    explicit WordsField(SceneEditor& editor)
        : m_editor(editor)
        , m_node(editor.selection().active())
    {
        setObjectName("Words");
        setAccessibleName(objectName());
        setToolTip("Enter takes the words. Shift+Enter starts a new line");
        setTabChangesFocus(true);
        setFixedHeight(3 * fontMetrics().lineSpacing() + 4);
        connect(&editor, &SceneEditor::documentChanged, this, [this] { showWords(); });
        showWords();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool enters = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
        if (enters && event->modifiers().testFlag(Qt::ShiftModifier)) {
            insertPlainText("\n");
        } else if (enters || event->key() == Qt::Key_Escape) {
            enters ? takeWords() : showWords();
            clearFocus();
        } else {
            QPlainTextEdit::keyPressEvent(event);
        }
    }

    void focusOutEvent(QFocusEvent* event) override
    {
        QPlainTextEdit::focusOutEvent(event);
        event->reason() == Qt::PopupFocusReason ? void() : takeWords();
    }

private:
    void showWords()
    {
        if (const Lettering* lettering = activeLettering(m_editor); lettering && lettering->text != toPlainText()) {
            setPlainText(lettering->text);
        }
    }

    void takeWords()
    {
        if (document()->isModified() && m_editor.selection().active() == m_node) {
            document()->setModified(false);
            m_editor.perform("text.set", {{"text", toPlainText()}});
            showWords();
        }
    }

    SceneEditor& m_editor;
    NodeId m_node;
};

QWidget* makeFontChoice(SceneEditor& editor)
{
    auto* choice = new Choice("Font");
    choice->setToolTip("Type to search. The scene keeps the letters’ shapes, so it looks the same without the font");
    choice->setEditable(true);
    choice->setFocusPolicy(Qt::StrongFocus);
    choice->setMaxVisibleItems(24);
    choice->setInsertPolicy(QComboBox::NoInsert);
    choice->addItems(artHost().fonts());
    choice->completer()->setCompletionMode(QCompleter::PopupCompletion);
    choice->completer()->setFilterMode(Qt::MatchContains);
    choice->view()->setMinimumWidth(260);
    const auto show = [&editor, choice] {
        if (const Lettering* lettering = activeLettering(editor)) {
            choice->setCurrentIndex(choice->findText(lettering->font));
            choice->setEditText(lettering->font);
        }
    };
    QObject::connect(choice, &QComboBox::textActivated, &editor, [&editor, choice](const QString& font) {
        editor.perform("text.set", {{"font", font}});
        choice->clearFocus();
    });
    QObject::connect(&editor, &SceneEditor::documentChanged, choice, show);
    show();
    return choice;
}

class DrawingList : public QListWidget {
public:
    DrawingList(SceneEditor& editor, NodeId slot)
        : m_editor(editor)
        , m_slot(slot)
    {
        setObjectName("Drawings");
        setAccessibleName(objectName());
        setViewMode(IconMode);
        setMovement(Static);
        setResizeMode(Adjust);
        setFocusPolicy(Qt::NoFocus);
        setIconSize({side, side});
        setGridSize({side + 14, side + fontMetrics().height() + 10});
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        connect(this, &QListWidget::itemClicked, &editor, [this](const QListWidgetItem* item) {
            m_editor.perform("slot.show", {{"drawing", item->text()}});
            showChosen();
        });
        connect(&editor, &SceneEditor::documentChanged, this, [this] { m_editor.inGesture() ? void() : list(); });
        connect(&editor, &SceneEditor::poseChanged, this, [this] { showChosen(); });
        list();
    }

private:
    void list()
    {
        if (!m_editor.document().find(m_slot)) {
            return;
        }
        m_drawings = drawingsOf(m_editor.document(), m_slot);
        const std::vector<QImage> pictures = artThumbnails(m_editor.pose(), m_drawings, 2 * side);
        while (count() > std::ssize(m_drawings)) {
            delete takeItem(count() - 1);
        }
        for (int index = 0; index < std::ssize(m_drawings); ++index) {
            QListWidgetItem* entry = index < count() ? item(index) : new QListWidgetItem(this);
            entry->setText(m_editor.document().node(m_drawings[index]).name);
            entry->setToolTip("<nobr>" + entry->text().toHtmlEscaped() + "</nobr>");
            entry->setIcon(QPixmap::fromImage(pictures[index]));
        }
        setFixedHeight(std::clamp((count() + 3) / 4, 1, 3) * gridSize().height() + 6);
        showChosen();
    }

    void showChosen()
    {
        if (m_editor.document().find(m_slot)) {
            const auto shown = m_editor.pose().of(m_slot).values.choice<NodeId>(Property::SlotDrawing);
            setCurrentItem(item(int(std::ranges::find(m_drawings, shown) - m_drawings.begin())));
        }
    }

    static constexpr int side = 48;

    SceneEditor& m_editor;
    NodeId m_slot;
    std::vector<NodeId> m_drawings;
};

} // namespace

void addTextRows(SceneEditor& editor, QGridLayout& grid)
{
    grid.addWidget(new WordsField(editor), grid.rowCount(), 0, 1, 4);
    const int row = grid.rowCount();
    grid.addWidget(new QLabel("Font"), row, 0);
    grid.addWidget(makeFontChoice(editor), row, 1, 1, 3);
}

void addDrawingsRow(SceneEditor& editor, NodeId slot, QGridLayout& grid)
{
    grid.addWidget(new DrawingList(editor, slot), grid.rowCount(), 0, 1, 5);
}

void addGradientRow(GradientBar* bar, const Commands& commands, QGridLayout& grid)
{
    auto* place = new QToolButton;
    place->setDefaultAction(commands.action("tool.gradient"));
    place->setAutoRaise(true);
    auto* remove = new QToolButton;
    remove->setIcon(icon("close"));
    remove->setObjectName("Remove from " + bar->objectName());
    remove->setAccessibleName(remove->objectName());
    remove->setToolTip("Remove the chosen stop");
    remove->setAutoRaise(true);
    QObject::connect(remove, &QToolButton::clicked, bar, &GradientBar::removeChosen);

    auto* row = new QHBoxLayout;
    row->addWidget(place);
    row->addWidget(bar, 1);
    row->addWidget(remove);
    grid.addLayout(row, grid.rowCount(), 0, 1, 5);
}

} // namespace keyarc
