#pragma once

#include "core/io/Export.h"
#include "core/ops/DeliverySettings.h"
#include "widgets/controls/NumberField.h"
#include "widgets/window/files/OutputFile.h"

#include <QCheckBox>
#include <QListWidget>

namespace keyarc {

/// The settings in the export dialog. It shows only the rows that the format and the scene have a use for.
class ExportForm : public QWidget {
    Q_OBJECT

public:
    ExportForm(SceneEditor& editor, SceneFiles& files);

    [[nodiscard]] OutputFile& output() const { return *m_output; }
    /// Shows the scene's saved settings if they have changed since it last did, and its present clips and selection.
    void refresh();
    /// As the operation scene.delivery takes them, without the file. Throws Error if no clip is ticked.
    [[nodiscard]] Arguments arguments() const;

signals:
    void edited();

private:
    void addClipRows();
    void addSwitchRows();
    void load(const Delivery& delivery);
    void listClips();
    void choosePreset(int index);
    void showRows();
    [[nodiscard]] bool hasUseFor(const DeliverySwitch& option) const;
    [[nodiscard]] Holds holds() const;
    [[nodiscard]] bool splitsClips() const;
    /// The preset that the rows match, counted from 1; 0 for none.
    [[nodiscard]] int matchingPreset() const;
    [[nodiscard]] ExportSwitches switches() const;

    SceneEditor& m_editor;
    QFormLayout* m_form = new QFormLayout(this);
    Choice* m_preset = new Choice("Preset");
    OutputFile* m_output = nullptr;
    Choice* m_nodes = new Choice("Exported nodes");
    Choice* m_meshes = new Choice("Meshes");
    QListWidget* m_clips = new QListWidget;
    QLayout* m_tickers = nullptr;
    Choice* m_clip = new Choice("Exported clip");
    Choice* m_split = new Choice("Files");
    QLineEdit* m_pattern = new QLineEdit("{name}@{clip}");
    NumberField* m_frame;
    Choice* m_rootMotion = new Choice("Cycles");
    NumberField* m_distance;
    NumberField* m_angle;
    std::vector<std::pair<const DeliverySwitch*, QCheckBox*>> m_switches;
    std::optional<Delivery> m_loaded;
    double m_unit = 0;       ///< The scene's when the tolerance was last set.
    QStringList m_lastNodes; ///< The names of the nodes that the saved settings choose.
};

} // namespace keyarc
