#include "widgets/controls/ColorField.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QColorDialog>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QTimer>

namespace keyarc {

ColorField::ColorField(SceneEditor& editor, const QString& name, QString step, Apply apply)
    : m_editor(editor)
    , m_step(std::move(step))
    , m_apply(std::move(apply))
{
    m_swatch->setObjectName(name);
    m_swatch->setAccessibleName(name);
    m_swatch->setToolTip("Choose a colour");
    m_swatch->setFocusPolicy(Qt::TabFocus);
    m_swatch->setProperty("field", true);
    m_swatch->setIconSize({30, 12});
    m_swatch->setFixedWidth(44);
    connect(m_swatch, &QPushButton::clicked, this, &ColorField::pick);

    m_hex->setObjectName(name + " hex");
    m_hex->setAccessibleName(m_hex->objectName());
    m_hex->setToolTip("Type or paste a hex value, such as #ff8800, or a name, such as teal");
    m_hex->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_hex->installEventFilter(this);
    connect(m_hex, &QLineEdit::editingFinished, &m_editor, [this] { takeText(); });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_swatch);
    layout->addWidget(m_hex, 1);
}

void ColorField::setColor(const Vec3& color)
{
    if (const QColor shown = colors::fromSrgb(color); std::exchange(m_color, shown) != shown) {
        QPixmap swatch(2 * m_swatch->iconSize());
        swatch.fill(shown);
        m_swatch->setIcon(swatch);
        m_hex->setText(shown.name());
    }
}

SceneEditor::Edit ColorField::setting(const QColor& color) const
{
    return [this, color](EditorState& state, const EditContext& context) {
        m_apply(state, context, Vec3(color.red(), color.green(), color.blue()) / 255);
    };
}

void ColorField::pick()
{
    QColorDialog dialog(m_color, window());
    dialog.setWindowTitle(m_swatch->objectName());
    connect(&dialog, &QColorDialog::currentColorChanged, this,
            [this](const QColor& color) { m_editor.preview(setting(color)); });
    m_editor.beginGesture();
    dialog.adjustSize();
    execAside(dialog) == QDialog::Accepted ? m_editor.commitGesture(m_step) : m_editor.cancelGesture();
}

void ColorField::takeText()
{
    if (!m_hex->isModified()) {
        return;
    }
    const QString text = m_hex->text().trimmed();
    m_hex->setText(m_color.name());
    static const QRegularExpression hex("^#?((?:[0-9a-fA-F]{3}){1,2})$");
    if (const QRegularExpressionMatch digits = hex.match(text); digits.hasMatch()) {
        m_editor.edit(m_step, setting(QColor::fromString('#' + digits.captured(1))));
    } else if (QColor::colorNames().contains(text, Qt::CaseInsensitive)) {
        m_editor.edit(m_step, setting(QColor::fromString(text)));
    } else {
        emit m_editor.warned(QString("“%1” is not a colour. Type three or six hex digits, as in #ff8800").arg(text));
    }
}

bool ColorField::eventFilter(QObject* watched, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (event->type() == QEvent::FocusIn) {
        QTimer::singleShot(0, m_hex, &QLineEdit::selectAll);
    } else if (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter) {
        key == Qt::Key_Escape ? m_hex->setText(m_color.name()) : takeText();
        m_hex->clearFocus();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace keyarc
