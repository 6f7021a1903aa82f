#pragma once

#include <QString>

class QImage;

namespace keyarc {

/// What is written along the top and the bottom of a frame for review. It is painted as plain text, and never goes
/// through ffmpeg's filters, which would read its quotes and per cent signs as commands.
struct BurnIn {
    QString scene;
    QString note;
    QString clip;
    QString camera;
    QString frame;
};

void paintBurnIn(QImage& picture, const BurnIn& texts);

} // namespace keyarc
