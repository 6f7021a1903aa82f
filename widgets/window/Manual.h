#pragma once

#include <QWidget>

namespace keyarc {

/// Opens the pages under docs/ beside the window. `page` is a file's name without ".md"; empty for the last one shown.
void showManual(QWidget& window, const QString& page = {});

} // namespace keyarc
