#pragma once

class QApplication;

namespace keyarc {

void applyTheme(QApplication& application);

} // namespace keyarc
