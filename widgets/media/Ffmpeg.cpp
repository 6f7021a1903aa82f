#include "widgets/media/Ffmpeg.h"

#include "core/base/Error.h"

namespace keyarc {

Ffmpeg::~Ffmpeg()
{
    kill();
    waitForFinished();
}

void Ffmpeg::launch(const QString& purpose, const QStringList& arguments, const QString& program)
{
    start(program, arguments);
    if (!waitForStarted()) {
        throw Error(QString("%1 needs the %2 program, which is not installed or cannot be run").arg(purpose, program));
    }
}

QByteArray Ffmpeg::collect(Progress& progress, qsizetype most)
{
    closeWriteChannel();
    QByteArray output;
    while (state() == Running && output.size() <= most) {
        progress.report(0); // The length is not known beforehand.
        waitForFinished(moment);
        output += readAllStandardOutput();
    }
    return output;
}

QString Ffmpeg::lastRemark()
{
    if (exitStatus() == CrashExit) {
        return "it was killed or crashed";
    }
    const QString line = QString::fromLocal8Bit(readAllStandardError()).trimmed().section('\n', -1);
    return line.section(": ", -1).left(200);
}

QStringList videoInput(const QString& path)
{
    return {"-protocol_whitelist",
            "file",
            "-format_whitelist",
            "mov,matroska,avi,mpegts,mpeg,ogg,gif,flv,asf,mxf",

            "-i",
            "file:" + path};
}

} // namespace keyarc
