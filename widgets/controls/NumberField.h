#pragma once

#include "core/ops/SceneEditor.h"

#include <QLineEdit>
#include <QToolBar>

namespace keyarc {

/// A change to all the values that a field edits. A typed number replaces each value, and a scrub offsets each.
struct NumberChange {
    double amount = 0;
    bool relative = false;

    [[nodiscard]] double appliedTo(double old) const { return relative ? old + amount : amount; }
};

/// Drag to scrub, or click to type arithmetic. Only the displayed text is rounded, never the value.
class NumberField : public QLineEdit {
    Q_OBJECT

public:
    NumberField(const QString& name, NumberFormat format, QWidget* parent = nullptr);

    [[nodiscard]] double value() const { return m_value; }
    [[nodiscard]] bool isScrubbing() const { return m_scrub && m_scrub->moving; }
    /// `mixed` means that the field edits several values, and they differ.
    void setValue(double value, bool mixed = false);
    /// A letter and a colour at the left edge.
    void setTag(const QString& tag, const QColor& color);
    void setStep(double step) { m_format.step = step; }

    /// Makes each change an edit, and each scrub one undo step. `prepare` is called at the start of either.
    using Apply = std::function<void(EditorState&, const EditContext&, const NumberChange&)>;
    void bind(SceneEditor& editor, const QString& label, const Apply& apply, const std::function<void()>& prepare = {});

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// The field's own new value, however it was given.
    void edited(double value);
    /// The value that the field would take if the text typed so far were confirmed.
    void typed(double value);
    void changeMade(const keyarc::NumberChange& change);
    void scrubStarted();
    void scrubEnded(bool kept);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Scrub {
        double lastX = 0;
        double start = 0;
        double amount = 0;
        bool moving = false;
    };

    [[nodiscard]] bool isTyping() const { return hasFocus() && !m_scrub; }
    void display();
    [[nodiscard]] std::optional<double> typedNumber() const;
    void commitText();
    void nudge(double steps);
    void change(const NumberChange& change, double from);
    void endScrub(bool kept);

    NumberFormat m_format;
    double m_value = 0;
    bool m_mixed = false;
    QString m_tag;
    QColor m_tagColor;
    std::optional<Scrub> m_scrub;
};

/// Adds a label and a field that writes to `setting`, which must outlive the bar.
void addLabelledField(QToolBar& bar, const QString& label, double& setting, const NumberFormat& format);

} // namespace keyarc
