#pragma once

#include "core/ops/SceneEditor.h"

#include <QLineEdit>
#include <QPushButton>

namespace keyarc {

/// A swatch that opens the colour picker, beside a field that takes a hex value or a colour's name.
class ColorField : public QWidget {
    Q_OBJECT

public:
    using Apply = std::function<void(EditorState&, const EditContext&, const Vec3& color)>;

    /// Each choice is one undo step, called `step`.
    ColorField(SceneEditor& editor, const QString& name, QString step, Apply apply);

    void setColor(const Vec3& color);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] SceneEditor::Edit setting(const QColor& color) const;
    void pick();
    void takeText();

    SceneEditor& m_editor;
    QString m_step;
    Apply m_apply;
    QColor m_color;
    QPushButton* m_swatch = new QPushButton;
    QLineEdit* m_hex = new QLineEdit;
};

} // namespace keyarc
