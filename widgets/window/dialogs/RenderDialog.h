#pragma once

#include "widgets/output/RenderJob.h"
#include "widgets/viewport/ViewportPanel.h"
#include "widgets/viewport/blur/BlurBar.h"
#include "widgets/window/dialogs/FormatFields.h"
#include "widgets/window/files/OutputFile.h"

#include <QElapsedTimer>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace keyarc {

/// Chooses what to render, and shows the work as it goes. Each time that it opens, it takes the blur and the ghosts
/// from the view.
class RenderDialog : public FormDialog {
    Q_OBJECT
public:
    RenderDialog(QWidget& window, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports);

    enum class Aim { OneFrame, Animation, Sheet };
    /// For the playhead's frame, or the played range.
    void run(Aim aim);
    /// Stops a render, or else closes.
    void reject() override;

private:
    void addOutputRows(QFormLayout& form);
    void addPictureRows(QFormLayout& form);

    /// Copies the scene's `values` into the fields, unless they equal those last `offered`. Typed values then stay.
    static void offer(const std::array<NumberField*, 2>& fields, const Vec2& values, std::optional<Vec2>& offered);
    /// Restores the range, size and quality of this scene's last render.
    void recall();
    void remember();
    [[nodiscard]] RenderSettings settings() const;
    [[nodiscard]] QString outcome(double seconds) const;
    void start();
    void step();
    void end(const QString& outcome, bool failed = false);

    SceneEditor& m_editor;
    SceneFiles& m_files;
    ViewportPanel& m_viewports;
    Blur m_blur;
    BlurFields m_blurFields;
    QWidget* m_form = new QWidget;
    OutputFile* m_output = nullptr;
    std::array<NumberField*, 2> m_range{};
    std::array<NumberField*, 2> m_size{};
    std::optional<Vec2> m_offeredRange;
    std::optional<Vec2> m_offeredSize;
    std::optional<Blur> m_offeredBlur;
    Choice* m_camera = new Choice("Render camera");
    Choice* m_shading = new Choice("Render shading");
    Choice* m_antialiasing = new Choice("Antialiasing");
    Choice* m_ghosts = new Choice("Render ghosts");
    FormatFields* m_format = nullptr;
    QLabel* m_preview = new QLabel;
    QLabel* m_status = new QLabel;
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_start = new QPushButton("Render");
    QPushButton* m_close = new QPushButton("Close");
    QPushButton* m_reveal = new QPushButton("Show in Folder");

    RenderSettings m_running;
    std::optional<RenderJob> m_job;
    QTimer m_timer;
    QElapsedTimer m_clock;
};

void addRenderCommands(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports);

} // namespace keyarc
