#include "widgets/window/StartScreen.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/window/Examples.h"
#include "widgets/window/files/RecentFiles.h"

#include <QApplication>
#include <QFileInfo>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QMainWindow>
#include <QPainter>
#include <QPushButton>

namespace keyarc {
namespace {

constexpr int columns = 4;
constexpr QSize thumbnailSize(176, 99);

/// A thumbnail over a title.
class Card : public QAbstractButton {
public:
    Card(const QString& title, const QString& tip, const QString& picture)
        : m_picture(picture)
    {
        setObjectName(title);
        setAccessibleName(title);
        setToolTip(tip);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setFixedSize(thumbnailSize + QSize(12, 34));
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHints(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(colors::accent) : Qt::NoPen);
        painter.setBrush(underMouse() ? colors::accentFill : colors::well);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        const QRect frame({6, 6}, thumbnailSize);
        if (m_picture.isNull()) {
            painter.fillRect(frame, colors::raised);
            keyarc::icon("keyarc").paint(&painter, frame.adjusted(0, 32, 0, -32), Qt::AlignCenter, QIcon::Disabled);
        } else {
            painter.drawPixmap(
                frame,
                m_picture.scaled(thumbnailSize * devicePixelRatio(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        }
        painter.setPen(colors::text);
        painter.drawText(rect().adjusted(8, frame.bottom(), -8, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(accessibleName(), Qt::ElideMiddle, thumbnailSize.width() - 4));
    }

private:
    QPixmap m_picture;
};

QLabel* makeLabel(const QString& text, const char* role)
{
    auto* label = new QLabel(text);
    label->setProperty("role", role);
    return label;
}

} // namespace

StartScreen::StartScreen(SceneEditor& editor, Commands& commands, SceneFiles& files, QWidget& successor)
    : QWidget(&commands.window())
    , m_commands(commands)
    , m_files(files)
    , m_successor(successor)
{
    hide();
    setLayout(new QGridLayout);
    parent()->installEventFilter(this);
    connect(&editor, &SceneEditor::documentChanged, this, &StartScreen::dismiss);
    connect(&commands, &Commands::aboutToRun, this, [this](const QString& id) {
        // File and help commands leave it up, since their dialogs may be cancelled.
        if (!id.startsWith("file.") && !id.startsWith("help.")) {
            dismiss();
        }
    });
    commands.add({.id = "file.start",
                  .label = "Start Screen",
                  .menu = "File",
                  .help = "New scenes, recent files and the examples",
                  .run = [this] { offer(); }});
}

void StartScreen::offer()
{
    dismiss();
    m_sheet = makeSheet();
    static_cast<QGridLayout*>(layout())->addWidget(m_sheet, 0, 0, Qt::AlignCenter);
    cover();
    show();
    raise();
    setFocus();
}

void StartScreen::dismiss()
{
    if (m_sheet) {
        m_successor.setFocus();
        hide();
        m_sheet->hide();
        std::exchange(m_sheet, nullptr)->deleteLater(); // One of its buttons may be the caller.
    }
}

QWidget* StartScreen::makeSheet()
{
    auto* sheet = new QFrame;
    sheet->setObjectName("Welcome");
    sheet->setAttribute(Qt::WA_NoMousePropagation);
    auto* sides = new QHBoxLayout(sheet);
    sides->setContentsMargins(24, 18, 24, 22);
    sides->setSpacing(8);
    sides->addLayout(makeActions());
    sides->addSpacing(20);
    auto* scenes = new QVBoxLayout;
    sides->addLayout(scenes);
    scenes->addWidget(makeLabel("Examples", "heading"));
    scenes->addLayout(makeExampleCards());
    scenes->addWidget(makeLabel("Recent files", "heading"));
    scenes->addLayout(makeRecentCards());
    scenes->addStretch();
    return sheet;
}

QLayout* StartScreen::makeActions()
{
    auto* column = new QVBoxLayout;
    auto* mark = new QLabel;
    mark->setPixmap(icon("keyarc").pixmap(56));
    column->addWidget(mark);
    column->addWidget(makeLabel("Keyarc", "banner"));
    column->addWidget(makeLabel("Keyframe animation in 2D and 3D", "help"));
    column->addSpacing(16);
    const auto add = [&](const QString& id) {
        const QAction* action = m_commands.action(id);
        auto* button = new QPushButton(action->iconText());
        button->setObjectName(id);
        button->setToolTip(action->toolTip());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        column->addWidget(button);
    };
    std::ranges::for_each(std::array{"file.new2d", "file.new3d", "file.open"}, add);
    column->addSpacing(16);
    column->addStretch();
    std::ranges::for_each(std::array{"tutorial.show", "help.palette"}, add);
    column->addSpacing(10);
    column->addWidget(makeLabel("Shortcuts as in", "help"));
    auto* keymap = new Choice("Shortcuts as in");
    keymap->setToolTip("Edit ▸ Preferences changes this later, and any single shortcut");
    keymap->setItems({"Maya", "Blender"}, m_commands.keymap().preset());
    connect(keymap, &QComboBox::activated, this, [this](int preset) {
        Keymap chosen = m_commands.keymap();
        chosen.setPreset(static_cast<Keymap::Preset>(preset));
        chosen.save();
        m_commands.setKeymap(chosen);
    });
    column->addWidget(keymap);
    return column;
}

QLayout* StartScreen::makeExampleCards()
{
    auto* grid = new QGridLayout;
    for (const Example& example : examples()) {
        const QAction* action = m_commands.action(example.commandId());
        auto* card = new Card(example.title, action->toolTip(), example.thumbnailPath());
        connect(card, &Card::clicked, action, &QAction::trigger);
        grid->addWidget(card, grid->count() / columns, grid->count() % columns);
    }
    return grid;
}

QLayout* StartScreen::makeRecentCards()
{
    auto* row = new QHBoxLayout;
    for (const QString& path : recent::files()) {
        if (row->count() < columns && QFileInfo::exists(path)) {
            auto* card = new Card(QFileInfo(path).fileName(), "<nobr>" + path.toHtmlEscaped() + "</nobr>",
                                  recent::thumbnailPath(path));
            connect(card, &Card::clicked, this, [this, path] { m_files.open(path); });
            row->addWidget(card);
        }
    }
    if (row->count() == 0) {
        row->addWidget(makeLabel("Scenes that you open or save appear here", "help"));
    }
    row->addStretch();
    return row;
}

void StartScreen::cover()
{
    const auto& window = static_cast<const QMainWindow&>(m_commands.window());
    setGeometry(window.rect().adjusted(0, window.menuWidget()->height(), 0, 0));
}

bool StartScreen::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

bool StartScreen::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize && m_sheet) {
        cover();
    }
    return false;
}

bool StartScreen::focusNextPrevChild(bool next)
{
    // Tab stays among its own controls.
    QList<QWidget*> stops = m_sheet ? m_sheet->findChildren<QWidget*>() : QList<QWidget*>();
    stops.removeIf(
        [](const QWidget* widget) { return !widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus); });
    if (!stops.isEmpty()) {
        const auto at = stops.indexOf(QApplication::focusWidget());
        stops[(next ? at + 1 : std::max(at, qsizetype{0}) + stops.size() - 1) % stops.size()]->setFocus(
            Qt::TabFocusReason);
    }
    return true;
}

void StartScreen::keyPressEvent(QKeyEvent* event)
{
    auto* button = qobject_cast<QAbstractButton*>(QApplication::focusWidget());
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (button && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        button->click();
    }
}

void StartScreen::mousePressEvent(QMouseEvent*)
{
    dismiss();
}

void StartScreen::paintEvent(QPaintEvent*)
{
    QPainter(this).fillRect(rect(), QColor(0, 0, 0, 140));
}

} // namespace keyarc
