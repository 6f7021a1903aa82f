#include "widgets/output/BurnIn.h"

#include <QImage>
#include <QPainter>

namespace keyarc {

void paintBurnIn(QImage& picture, const BurnIn& texts)
{
    QPainter painter(&picture);
    QFont font = painter.font();
    font.setPixelSize(std::max(std::min(picture.height(), picture.width()) / 36, 9));
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    painter.setFont(font);
    painter.setLayoutDirection(Qt::LeftToRight);
    painter.setPen(Qt::white);
    const int margin = font.pixelSize() * 2 / 3;
    const int height = font.pixelSize() * 5 / 3;
    const QRect top(0, 0, picture.width(), height);
    const QRect bottom = top.translated(0, picture.height() - height);
    for (const QRect& bar : {top, bottom}) {
        painter.fillRect(bar, QColor(0, 0, 0, 150));
    }

    // Each text keeps to its own share of a bar, so that a long one covers no other.
    const auto write = [&](const QRect& bar, double from, double to, Qt::Alignment side, const QString& text) {
        const QRect room = QRect(int(from * bar.width()), bar.y(), int((to - from) * bar.width()), height)
                               .adjusted(margin, 0, -margin, 0);
        painter.drawText(room, int(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(text.left(500).simplified(), Qt::ElideRight, room.width()));
    };
    const double split = texts.note.isEmpty() ? 1 : 0.35;
    write(top, 0, split, Qt::AlignLeft, texts.scene);
    write(top, split, 1, Qt::AlignRight, texts.note);
    write(bottom, 0, 0.33, Qt::AlignLeft, texts.clip);
    write(bottom, 0.3, 0.7, Qt::AlignHCenter, texts.camera);
    write(bottom, 0.67, 1, Qt::AlignRight, texts.frame);
}

} // namespace keyarc
