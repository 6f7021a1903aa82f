#include "widgets/window/Theme.h"

#include "core/io/Files.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QApplication>

namespace keyarc {

void applyTheme(QApplication& application)
{
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    font.setPixelSize(12);
    QApplication::setFont(font);
    QApplication::setWindowIcon(icon("keyarc"));

    QPalette palette(colors::raised, colors::window);
    const std::pair<QPalette::ColorRole, QColor> roles[] = {
        {QPalette::Base, colors::well},
        {QPalette::AlternateBase, colors::window},
        {QPalette::Highlight, colors::accentFill},
        {QPalette::HighlightedText, Qt::white},
        {QPalette::ToolTipBase, colors::raised},
        {QPalette::ToolTipText, colors::text},
        {QPalette::Link, colors::accent},
        {QPalette::PlaceholderText, colors::dimText},
    };
    for (const auto& [role, color] : roles) {
        palette.setColor(role, color);
    }
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, colors::text);
        palette.setColor(QPalette::Disabled, role, colors::dimText.darker(130));
    }
    QApplication::setPalette(palette);

    QString sheet = QString::fromUtf8(readBytes(":/theme.qss"));
    const std::pair<const char*, QColor> names[] = {
        {"window", colors::window},       {"well", colors::well},
        {"raised", colors::raised},       {"line", colors::line},
        {"text", colors::text},           {"dimText", colors::dimText},
        {"accent", colors::accent},       {"accentFill", colors::accentFill},
        {"changed", colors::changed},     {"active", colors::active},
        {"recording", colors::recording},
    };
    for (const auto& [name, color] : names) {
        sheet.replace(QString("$(%1)").arg(name), color.name());
    }
    application.setStyleSheet(sheet);
}

} // namespace keyarc
