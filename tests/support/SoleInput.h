#pragma once

#include <QApplication>

namespace keyarc::test {

/// Makes the test the application's only source of input and focus. The display's own events are dropped, since they
/// come at times that a test cannot know. A window gets the focus when it opens, and hands it back when it closes.
void takeOverInput(QApplication& application);

} // namespace keyarc::test
