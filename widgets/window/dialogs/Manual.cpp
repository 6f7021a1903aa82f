#include "widgets/window/dialogs/Manual.h"

#include "core/io/Files.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QDialog>
#include <QFileInfo>
#include <QLayout>
#include <QListWidget>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace keyarc {
namespace {

const QStringList pages{"first-animation", "editor",     "keys",        "routes",  "rigs",        "walks",
                        "constraints",     "humanoids",  "sequences",   "physics", "deform",      "flat-art",
                        "lottie",          "materials",  "rendering",   "blur",    "review",      "video",
                        "files",           "delivery",   "fbx",         "gltf",    "shortcuts",   "command-line",
                        "scripting",       "operations", "file-format", "library", "mathematics", "performance",
                        "architecture",    "testing"};

QUrl urlOf(const QString& page)
{
    return "qrc:/docs/" + page + ".md";
}

/// Adds spacing between blocks, since Qt lays out Markdown with none.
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

class Browser : public QTextBrowser {
public:
    /// `widest` is the maximum width of pictures, in pixels.
    explicit Browser(int widest)
        : m_widest(widest)
    {
        setAccessibleName("Page");
        document()->setDocumentMargin(widest > 400 ? 18 : 10);
        connect(this, &QTextBrowser::sourceChanged, this, [this] { loosen(*document()); });
    }

    /// Screenshots are made to fit the page.
    QVariant loadResource(int type, const QUrl& name) override
    {
        if (type != QTextDocument::ImageResource) {
            return QTextBrowser::loadResource(type, name);
        }

        QImage picture = QImage::fromData(QTextBrowser::loadResource(type, name).toByteArray());
        picture = picture.scaledToWidth(qRound(std::min(picture.width(), m_widest) * devicePixelRatio()),
                                        Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }

protected:
    void showEvent(QShowEvent* event) override
    {
        if (source().isEmpty()) {
            setSource(urlOf(pages.front()));
        }
        QTextBrowser::showEvent(event);
    }

private:
    int m_widest;
};

QDialog* makeManual(QWidget& window)
{
    auto* dialog = new QDialog(&window, Qt::Window); // So that it can go behind the main window.
    dialog->setObjectName("Manual");
    dialog->setWindowTitle("Keyarc Manual");
    auto* browser = new Browser(800);
    auto* list = new QListWidget;
    list->setObjectName("Pages");
    list->setAccessibleName("Pages");
    list->setFixedWidth(190);
    for (const QString& page : pages) {
        list->addItem(QString::fromUtf8(readBytes(':' + urlOf(page).path())).section('\n', 0, 0).remove("# "));
    }
    QObject::connect(list, &QListWidget::currentRowChanged, browser,
                     [=](int row) { browser->setSource(urlOf(pages.value(row))); });
    QObject::connect(browser, &QTextBrowser::sourceChanged, list, [=](const QUrl& url) {
        const QSignalBlocker quiet(list);
        list->setCurrentRow(static_cast<int>(pages.indexOf(QFileInfo(url.path()).baseName())));
    });
    list->setCurrentRow(0);
    dialog->setLayout(rowOf({list, browser}));
    dialog->layout()->setContentsMargins({});
    dialog->layout()->setSpacing(0);
    dialog->resize(QSize(1050, 760).boundedTo(window.screen()->availableSize() * 0.9));
    return dialog;
}

} // namespace

void showManual(QWidget& window)
{
    auto* manual = window.findChild<QDialog*>("Manual");
    manual = manual ? manual : makeManual(window);
    manual->show();
    manual->raise();
}

QWidget* makeTutorial()
{
    return new Browser(280);
}

} // namespace keyarc
