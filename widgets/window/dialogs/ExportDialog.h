#pragma once

#include "widgets/window/dialogs/ExportForm.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace keyarc {

/// Chooses what to export, and reports how closely the written file matches the scene.
class ExportDialog : public FormDialog {
    Q_OBJECT
public:
    ExportDialog(QWidget& window, SceneEditor& editor, SceneFiles& files);

    void run();
    /// Repeats the scene's saved export. The dialog opens only if there is none, if it fails or its report does not
    /// pass, or if its files were never agreed to on this machine.
    void repeat();

private:
    void start();
    /// Those of the files that exist, and that no export of this scene has written here.
    [[nodiscard]] QStringList strangersAmong(const QStringList& files) const;
    /// Empty if it fails or is cancelled, which the dialog then says.
    std::optional<ExportReport> write(const Delivery& delivery);
    void showOutcome(const QString& outcome, bool failed, const ExportReport& report = {});
    /// Marks the report as out of date.
    void outdate();
    void goTo(const Worst& worst);

    SceneEditor& m_editor;
    SceneFiles& m_files;
    ExportForm* m_form;
    QLabel* m_outcome = new QLabel;
    QTreeWidget* m_figures = new QTreeWidget;
    QPlainTextEdit* m_lost = new QPlainTextEdit;
    QPushButton* m_start = new QPushButton("Export");
    std::vector<ExportReport::Line> m_lines; ///< Those that are shown.
};

void addExportCommands(Commands& commands, SceneEditor& editor, SceneFiles& files);

} // namespace keyarc
