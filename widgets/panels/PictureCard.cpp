#include "widgets/panels/PictureCard.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QPainter>

namespace keyarc {
namespace {

constexpr int thumbnailSide = 72;

/// A label that elides its text to fit its width.
class ShortenedLabel : public QLabel {
public:
    explicit ShortenedLabel(const QString& text)
        : QLabel(text)
    {
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideMiddle, width()));
    }
};

/// Draws the picture over a chequerboard, to show its alpha.
QPixmap framedThumbnail(const QImage& picture, double pixelRatio)
{
    constexpr int square = 6;
    QPixmap framed(QSize(thumbnailSide, thumbnailSide) * pixelRatio);
    framed.setDevicePixelRatio(pixelRatio);
    framed.fill(colors::well);
    QRect place({}, picture.size().scaled(thumbnailSide, thumbnailSide, Qt::KeepAspectRatio));
    place.moveCenter(QRect(0, 0, thumbnailSide, thumbnailSide).center());
    QPainter painter(&framed);
    for (int y = 0; y < thumbnailSide; y += square) {
        for (int x = y % (2 * square); x < thumbnailSide; x += 2 * square) {
            painter.fillRect(QRect(x, y, square, square) & place, colors::line);
        }
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, picture);
    return framed;
}

} // namespace

QString pictureTitle(const Image& picture)
{
    return picture.name.isEmpty() ? "Unnamed picture" : picture.name;
}

PictureCard::PictureCard(const PictureChecks& checks, SharedImage picture, const QString& title, const QString& subject)
    : m_picture(std::move(picture))
    , m_subject(subject)
{
    m_thumbnail->setObjectName(subject + " thumbnail");
    m_thumbnail->setProperty("role", "thumbnail");
    m_thumbnail->setFixedSize(thumbnailSide, thumbnailSide);
    m_thumbnail->setAlignment(Qt::AlignCenter);
    auto* name = new ShortenedLabel(pictureTitle(*m_picture));
    name->setObjectName(subject + " name");
    const QString origin = !m_picture->link.isEmpty() ? "Linked to " + m_picture->link
        : !m_picture->source.isEmpty()                ? "Held in the scene, and read from " + m_picture->source
                                                      : "Held in the scene";
    name->setToolTip("<b>" + name->text().toHtmlEscaped() + "</b><br>" + origin.toHtmlEscaped());
    m_thumbnail->setToolTip(name->toolTip());
    m_size->setObjectName(subject + " size");
    for (QLabel* dim : std::initializer_list<QLabel*>{name, m_size}) {
        dim->setProperty("role", "help");
    }
    m_fault->setObjectName(subject + " fault");
    m_fault->setProperty("role", "changed");
    m_fault->setTextFormat(Qt::PlainText);
    m_fault->setWordWrap(true);
    m_fault->setMinimumWidth(1); // A long path must not widen the panel.

    m_top->setSpacing(0);
    m_top->addWidget(new ShortenedLabel(title), 1);
    auto* about = new QHBoxLayout;
    about->addWidget(name, 1);
    about->addWidget(m_size);
    m_rows->setSpacing(3);
    m_rows->addLayout(m_top);
    m_rows->addLayout(about);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 2, 0, 4);
    layout->setHorizontalSpacing(8);
    layout->setVerticalSpacing(3);
    layout->addWidget(m_thumbnail, 0, 0, Qt::AlignTop);
    layout->addLayout(m_rows, 0, 1, Qt::AlignTop);
    layout->addWidget(m_fault, 1, 0, 1, 2);
    m_fault->hide();

    const auto look = [this, &checks] { showCheck(checks.find(m_picture)); };
    connect(&checks, &PictureChecks::changed, this, look);
    look();
}

QToolButton* PictureCard::addButton(const QString& action, const QString& help)
{
    auto* button = new QToolButton;
    button->setIcon(icon("picture." + action.toLower()));
    button->setIconSize({16, 16});
    button->setObjectName(action + ' ' + m_subject.toLower());
    button->setAccessibleName(button->objectName());
    button->setToolTip("<b>" + action + "</b><br>" + help.toHtmlEscaped());
    button->setAutoRaise(true);
    m_top->addWidget(button);
    return button;
}

void PictureCard::showCheck(const PictureCheck* check)
{
    if (!check || std::exchange(m_checked, true)) {
        return;
    }
    if (check->fault.isEmpty()) {
        m_thumbnail->setPixmap(framedThumbnail(check->thumbnail, devicePixelRatio()));
        m_size->setText(QString("%1 × %2").arg(check->size.width()).arg(check->size.height()));
    } else {
        m_thumbnail->setPixmap(icon("warning").pixmap(28));
        m_fault->setText(check->fault + ". It is kept for export.");
        m_fault->show();
    }
}

} // namespace keyarc
