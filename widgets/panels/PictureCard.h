#pragma once

#include "widgets/panels/PictureChecks.h"

#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace keyarc {

/// The picture's name, or a placeholder if it has none.
[[nodiscard]] QString pictureTitle(const Image& picture);

/// A picture in the inspector: its thumbnail, name and size, or why it cannot be shown, with room for controls.
class PictureCard : public QWidget {
    Q_OBJECT

public:
    /// `subject` prefixes the names of the card's widgets, as in "Normal map thumbnail".
    PictureCard(const PictureChecks& checks, SharedImage picture, const QString& title, const QString& subject);

    /// `action` also names its icon.
    QToolButton* addButton(const QString& action, const QString& help);
    void addRow(QLayout* row) { m_rows->addLayout(row); }

private:
    void showCheck(const PictureCheck* check);

    SharedImage m_picture;
    QString m_subject;
    QLabel* m_thumbnail = new QLabel;
    QLabel* m_size = new QLabel;
    QLabel* m_fault = new QLabel;
    QHBoxLayout* m_top = new QHBoxLayout;
    QVBoxLayout* m_rows = new QVBoxLayout;
    bool m_checked = false;
};

} // namespace keyarc
