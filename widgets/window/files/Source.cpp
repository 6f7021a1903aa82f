#include "widgets/window/files/Source.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>

namespace keyarc {

QString digestOfFile(const QString& path, Progress& progress)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return {};
    }
    QCryptographicHash hash(QCryptographicHash::Md5);
    for (QByteArray piece; !(piece = file.read(1 << 20)).isEmpty();) {
        progress.report(0);
        hash.addData(piece);
    }
    return QString::fromLatin1(hash.result().toHex());
}

QString freePathBeside(const QString& path)
{
    const QFileInfo file(path);
    for (int number = 2;; ++number) {
        const QString name = file.completeBaseName() + ' ' + QString::number(number) + '.' + file.suffix();
        if (!file.dir().exists(name)) {
            return file.dir().filePath(name);
        }
    }
}

} // namespace keyarc
