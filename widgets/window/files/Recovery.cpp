#include "widgets/window/files/Recovery.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QLocale>
#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace keyarc {
namespace {

using RecoveryCopies = std::vector<std::shared_ptr<RecoveryCopy>>;

enum Answer { Later = QDialog::Rejected, Recover = QDialog::Accepted, Discard };

/// Asks which copies to recover, and leaves only the ticked ones in `recoveryCopies`.
int ask(QWidget& window, RecoveryCopies& recoveryCopies)
{
    QDialog dialog(&window);
    dialog.setWindowTitle("Recover Unsaved Work");
    auto* list = new QListWidget;
    list->setObjectName("Unsaved work");
    list->setAccessibleName("Unsaved work");
    list->setMinimumWidth(480);
    for (const auto& recoveryCopy : recoveryCopies) {
        const QFileInfo source(recoveryCopy->origin().source.path);
        const QString name = source.fileName().isEmpty() ? "A new scene" : source.fileName() + " in " + source.path();
        const QString time = QLocale().toString(recoveryCopy->time(), "d MMMM, HH:mm:ss");
        const QString since = source.lastModified() > recoveryCopy->time() ? ". The file has changed since" : "";
        (new QListWidgetItem(name + "\nas it was on " + time + since, list))->setCheckState(Qt::Checked);
    }
    auto* buttons = new QDialogButtonBox;
    const auto add = [&](const QString& label, QDialogButtonBox::ButtonRole role, const std::function<void()>& act) {
        QPushButton* button = buttons->addButton(label, role);
        button->setObjectName(label);
        button->setDefault(role == QDialogButtonBox::AcceptRole);
        QObject::connect(button, &QPushButton::clicked, &dialog, act);
    };
    add("Recover", QDialogButtonBox::AcceptRole, [&] { dialog.done(Recover); });
    add("Later", QDialogButtonBox::RejectRole, [&] { dialog.done(Later); });
    add("Discard…", QDialogButtonBox::DestructiveRole, [&] {
        if (QMessageBox::question(&dialog, "Keyarc", "Delete the ticked work for good?",
                                  QMessageBox::Yes | QMessageBox::No, QMessageBox::No)
            == QMessageBox::Yes) {
            dialog.done(Discard);
        }
    });
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(new QLabel("Keyarc ended before this work was saved. Each opens in its own window."));
    layout->addWidget(list);
    layout->addWidget(buttons);
    const int answer = dialog.exec();
    for (int row = list->count() - 1; row >= 0; --row) {
        if (list->item(row)->checkState() != Qt::Checked) {
            recoveryCopies.erase(recoveryCopies.begin() + row);
        }
    }
    return answer;
}

} // namespace

bool offerRecovery(MainWindow& window)
{
    RecoveryCopies recoveryCopies = RecoveryCopy::leftBehind();
    if (recoveryCopies.empty()) {
        return false;
    }
    const int answer = ask(window, recoveryCopies);
    for (const auto& recoveryCopy : recoveryCopies) {
        if (answer == Discard) {
            recoveryCopy->discard();
        } else if (answer == Recover) {
            MainWindow* home = &window;
            if (!window.files().mayGiveWayTo(recoveryCopy->origin().source.path)) {
                home = new MainWindow;
                home->setAttribute(Qt::WA_DeleteOnClose);
                home->show();
            }
            home->files().recover(recoveryCopy);
        }
    }
    return true;
}

} // namespace keyarc
