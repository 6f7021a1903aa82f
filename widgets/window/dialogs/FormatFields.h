#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/output/RenderSettings.h"

#include <QCheckBox>
#include <QFormLayout>

namespace keyarc {

/// The render dialog's rows that depend on the format. Those that it has no use for are hidden.
class FormatFields : public QObject {
public:
    FormatFields(QFormLayout& form, const SceneEditor& editor);

    void setExtension(const QString& extension);
    /// A sheet is also made transparent.
    void setSheet(bool on);
    [[nodiscard]] bool isSheet() const { return !m_movie && m_sheet->isChecked(); }
    void fill(RenderSettings& settings) const;

    [[nodiscard]] QVariantMap state() const;
    void restoreState(const QVariantMap& kept);

private:
    void showRows();

    QFormLayout& m_form;
    const SceneEditor& m_editor;
    const MovieFormat* m_movie = nullptr;
    NumberField* m_step;
    Choice* m_quality = new Choice("Quality");
    Choice* m_pivot = new Choice("Pivot");
    QCheckBox* m_sheet = new QCheckBox("Sprite sheet, with its JSON");
    QCheckBox* m_transparent = new QCheckBox("Transparent background");
    QCheckBox* m_sound = new QCheckBox("Sound");
    QCheckBox* m_burnIn = new QCheckBox("Burn in the scene, clip, camera and frame");
};

} // namespace keyarc
