#pragma once

#include "core/io/Export.h"
#include "widgets/controls/NumberField.h"
#include "widgets/window/files/OutputFile.h"

#include <QCheckBox>
#include <QLabel>
#include <QListWidget>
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
    /// Repeats the last export. The dialog opens only if there was none, or if it fails or its report does not pass.
    void repeat();

private:
    struct Last {
        QString path;
        ExportOptions options;
        QStringList clips; ///< By name; empty for all, new ones too.
    };

    QWidget* makeForm(SceneFiles& files);
    [[nodiscard]] Holds holds() const;
    void listClips();
    void showFormat();
    void start();
    /// Empty if it fails or is cancelled, which the dialog then says.
    std::optional<ExportReport> write(const Last& what);
    void showOutcome(const QString& outcome, bool failed, const ExportReport& report = {});
    /// Marks the report as out of date.
    void outdate();
    void goTo(const Worst& worst);

    SceneEditor& m_editor;
    OutputFile* m_output = nullptr;
    QFormLayout* m_form = nullptr;
    QListWidget* m_clips = new QListWidget;
    QLayout* m_tickers = nullptr;
    Choice* m_clip = new Choice("Exported clip");
    NumberField* m_frame;
    Choice* m_rootMotion = new Choice("Cycles");
    QCheckBox* m_controls = new QCheckBox("Keep IK targets and poles");
    QCheckBox* m_splines = new QCheckBox("Write splines");
    NumberField* m_distance;
    NumberField* m_angle;
    QLabel* m_outcome = new QLabel;
    QTreeWidget* m_figures = new QTreeWidget;
    QPlainTextEdit* m_lost = new QPlainTextEdit;
    QPushButton* m_start = new QPushButton("Export");
    std::optional<Last> m_last;
    std::vector<ExportReport::Line> m_lines; ///< Those that are shown.
};

void addExportCommands(Commands& commands, SceneEditor& editor, SceneFiles& files);

} // namespace keyarc
