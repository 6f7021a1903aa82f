#include "widgets/window/OutsideFiles.h"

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
    u"Packing copies them into the scene, and from there into its exports. Pack only what you mean to pass on.";

/// True to pack. `refusal` labels the other button, which is the default.
bool askToPack(QWidget& window, const QString& text, const QStringList& paths, const QString& refusal)
{
    QDialog dialog(&window);
    dialog.setWindowTitle("Outside Files");
    auto* label = new QLabel(text + "\n\n" + packingExplained.toString());
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    auto* list = new QListWidget;
    list->setAccessibleName("Files");
    list->setSelectionMode(QAbstractItemView::NoSelection);
    for (const QString& path : paths) {
        list->addItem(QFileInfo::exists(path) ? path : path + " (missing)");
    }
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("&Pack", QDialogButtonBox::AcceptRole)->setObjectName("Pack");
    QPushButton* refuse = buttons->addButton(refusal, QDialogButtonBox::RejectRole);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(label);
    layout->addWidget(list);
    layout->addWidget(buttons);
    refuse->setDefault(true);
    refuse->setFocus();
    dialog.resize(560, 280);
    return dialog.exec() == QDialog::Accepted;
}

bool askToPackPictures(QWidget& window, const QString& name, const QStringList& paths)
{
    return !paths.isEmpty()
        && askToPack(window, name + " uses pictures from outside its own folder. They show either way.", paths,
                     "&Keep as Links");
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
        && !askToPack(window, name + " takes data from outside its own folder, and cannot be opened without it.",
                      loaded.outsideData, "Cancel")) {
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

void addPackCommand(Commands& commands, Editor& editor)
{
    commands.add({.id = "file.pack",
                  .label = "Pac&k Linked Pictures…",
                  .menu = "File",
                  .group = 3,
                  .help = "List the pictures that the scene shows but does not hold, and take them into it",
                  .run = [&] {
                      const QStringList paths = linkedFiles(editor.document());
                      if (paths.isEmpty()) {
                          emit editor.announced("The scene links to no pictures: it holds all that it shows");
                      } else if (askToPack(commands.window(), "The scene shows these pictures, but holds only links.",
                                           paths, "&Keep as Links")) {
                          editor.edit("Pack pictures",
                                      [](EditorState& state, const EditContext&) { packPictures(state.document); });
                          if (const QStringList left = linkedFiles(editor.document()); !left.isEmpty()) {
                              emit editor.warned("These could not be read, and stay links: " + left.join(", "));
                          }
                      }
                  }});
}

} // namespace keyarc
