#include "core/io/Files.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QTemporaryDir>
#include <cstdio>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace keyarc;

namespace {

void measure(const QString& path)
{
    const QTemporaryDir folder;
    const QString saved = folder.filePath("saved.keyarc");
    QElapsedTimer clock;
    clock.start();
    Document document = loadFile(path).document;
    const qint64 importing = clock.restart();
    saveFile(document, saved);
    const qint64 saving = clock.restart();
    document = {};
    document = loadFile(saved).document;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%-16s %7.1f MiB   import %5lld ms   save %5lld ms   reopen %5lld ms   peak %5ld MiB\n",
                qPrintable(QFileInfo(path).fileName()), double(QFileInfo(path).size()) / (1 << 20), importing, saving,
                clock.elapsed(), usage.ru_maxrss >> 10);
}

} // namespace

/// Each file has a process of its own, so that its peak memory is its own.
int main(int argc, char** argv)
{
    for (const char* path : std::span(argv, argc).subspan(1)) {
        int status = 0;
        if (fork() == 0) {
            measure(QString::fromLocal8Bit(path));
            return 0;
        }
        if (wait(&status) < 0 || status != 0) {
            return 1;
        }
    }
}
