#include "widgets/window/files/OutsideFiles.h"

#include "core/base/Names.h"
#include "core/io/Packing.h"
#include "widgets/controls/Controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

namespace keyarc {
namespace {

constexpr QStringView packingExplained =
    u"Pack copies what is listed into the scene. Anyone who gets the scene, or an export of it, then gets that too.";
constexpr QStringView linksExplained =
    u"\n\nKeep as Links shows it here without copying it. It will be missing wherever the scene goes without it.";

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

/// True to pack. The default is to keep links or, where there can be none, to cancel.
bool askToPack(QWidget& window, const QString& text, const QStringList& paths, bool linkable)
{
    QDialog dialog(&window);
    dialog.setWindowTitle("Outside Files");
    auto* list = new QListWidget;
    list->setAccessibleName("Files");
    list->setSelectionMode(QAbstractItemView::NoSelection);
    for (const QString& path : paths) {
        list->addItem(QFileInfo::exists(path) ? path : path + " (missing)");
    }
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("&Pack", QDialogButtonBox::AcceptRole)->setObjectName("Pack");
    QPushButton* refuse = buttons->addButton(linkable ? "&Keep as Links" : "Cancel", QDialogButtonBox::RejectRole);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->setSpacing(10);
    layout->addWidget(plainLabel(text));
    layout->addWidget(list);
    layout->addWidget(plainLabel(packingExplained.toString() + (linkable ? linksExplained.toString() : QString())));
    layout->addWidget(buttons);
    refuse->setDefault(true);
    refuse->setFocus();
    list->setFixedHeight(list->sizeHintForRow(0) * std::min(list->count() + 1, 10));
    dialog.resize(560, dialog.heightForWidth(560));
    return dialog.exec() == QDialog::Accepted;
}

bool askToPackPictures(QWidget& window, const QString& name, const QStringList& paths)
{
    return !paths.isEmpty()
        && askToPack(window,
                     name + " uses " + counted(paths.size(), "picture") + " from outside its own folder:", paths, true);
}

} // namespace

bool settleOutsideFiles(QWidget& window, const QString& path, Loaded& loaded)
{
    const QString name = QFileInfo(path).fileName();
    if (isNativePath(path)) {
        if (const QStringList missing = missingLinks(loaded.document); !missing.isEmpty()) {
            showMessage(&window, name + " links to pictures that are missing. The links are kept.", missing.join('\n'));
        }
        return true;
    }
    if (!loaded.outsideData.isEmpty()
        && !askToPack(window, name + " takes data from outside its own folder, and cannot be opened without it:",
                      loaded.outsideData, false)) {
        return false;
    }
    if (askToPackPictures(window, name, linkedFiles(loaded.document))) {
        packPictures(loaded.document);
    }
    return true;
}

std::shared_ptr<const Image> withOutsideFilesSettled(QWidget& window, std::shared_ptr<const Image> image)
{
    if (askToPackPictures(window, image->name, linkedFiles(*image))) {
        return std::make_shared<Image>(packed(*image));
    }
    return image;
}

bool mayReloadFromOutside(QWidget& window, const QStringList& paths)
{
    return paths.isEmpty()
        || askToPack(window,
                     "Reloading reads " + counted(paths.size(), "picture") + " from outside the scene’s folder:", paths,
                     false);
}

void askBeforePacking(Commands& commands, SceneEditor& editor)
{
    commands.command("file.pack").run = [&] {
        const QStringList paths = linkedFiles(editor.document());
        if (paths.isEmpty()
            || askToPack(commands.window(), "The scene links to " + counted(paths.size(), "picture") + ":", paths,
                         true)) {
            editor.perform("file.pack");
        }
    };
}

} // namespace keyarc
