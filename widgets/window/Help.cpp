#include "widgets/window/Help.h"

#include "widgets/controls/Colors.h"
#include "widgets/window/Palette.h"
#include "widgets/window/Preferences.h"

#include <QApplication>
#include <QDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBlockFormat>
#include <QTextBrowser>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>
#include <QTextTableFormat>
#include <QUrl>
#include <QVBoxLayout>

namespace keyarc {
namespace {

/// Qt sets Markdown with no room between its parts.
void loosen(QTextDocument& page)
{
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (QTextTable* table = cursor.currentTable()) {
            QTextTableFormat grid = table->format();
            grid.setBorderCollapse(true);
            grid.setBorderBrush(colors::line);
            grid.setCellPadding(5);
            grid.setTopMargin(8);
            grid.setBottomMargin(8);
            table->setFormat(grid);
        } else if (!format.nonBreakableLines()) {
            format.setTopMargin(format.headingLevel() > 1 ? 20 : 8);
            cursor.setBlockFormat(format);
        }
    }
}

QDialog* makeManual(QWidget& window)
{
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("Manual");
    dialog->setWindowTitle("Keyarc Manual");
    auto* browser = new QTextBrowser;
    browser->document()->setDocumentMargin(18);
    auto* tabs = new QTabBar;
    tabs->setExpanding(false);
    tabs->setDrawBase(false);
    const QStringList pages{"editor", "keys",  "routes",       "rigs",       "deform",
                            "blur",   "files", "command-line", "file-format"};
    const auto urlOf = [pages](int index) { return QUrl("qrc:/docs/" + pages[index] + ".md"); };
    QObject::connect(tabs, &QTabBar::currentChanged, browser, [=](int index) { browser->setSource(urlOf(index)); });
    QObject::connect(browser, &QTextBrowser::sourceChanged, tabs, [=](const QUrl& url) {
        loosen(*browser->document());
        const QSignalBlocker quiet(tabs);
        tabs->setCurrentIndex(static_cast<int>(pages.indexOf(QFileInfo(url.path()).baseName())));
    });
    for (const char* title : {"The editor", "Keys and curves", "Paths and trails", "Rigs", "Deformation",
                              "Ghosts and blur", "Files", "Command line", "File format"}) {
        tabs->addTab(title);
    }
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(tabs);
    layout->addWidget(browser);
    dialog->resize(980, 720);
    return dialog;
}

} // namespace

void addHelpCommands(Commands& commands)
{
    QWidget& window = commands.window();
    commands.add({.id = "help.manual", .label = "Manual", .menu = "Help", .keys = {"F1"}, .run = [&window] {
                      auto* manual = window.findChild<QDialog*>("Manual");
                      manual = manual ? manual : makeManual(window);
                      manual->show();
                      manual->raise();
                  }});
    commands.add({.id = "help.palette",
                  .label = "Find a Command…",
                  .menu = "Help",
                  .keys = {"Ctrl+Shift+P", "F3"},
                  .blender = {{"F3", "Ctrl+Shift+P"}},
                  .help = "The command palette",
                  .run = [&commands] { showPalette(commands); }});
    commands.add({.id = "help.shortcuts",
                  .label = "Keyboard Shortcuts…",
                  .menu = "Help",
                  .help = "List them, and change them",
                  .run = [&commands] { showPreferences(commands); }});
    commands.add({.id = "edit.preferences",
                  .label = "Preferences…",
                  .menu = "Edit",
                  .group = 9,
                  .keys = {"Ctrl+,"},
                  .help = "Choose the Maya or Blender keymap, and rebind shortcuts",
                  .run = [&commands] { showPreferences(commands); }});
    commands.add({.id = "help.about", .label = "About Keyarc", .menu = "Help", .group = 1, .run = [&window] {
                      QMessageBox::about(&window, "About Keyarc",
                                         QString("Keyarc %1\n\nA keyframe animation editor, built on Qt %2.")
                                             .arg(QApplication::applicationVersion(), qVersion()));
                  }});
}

} // namespace keyarc
