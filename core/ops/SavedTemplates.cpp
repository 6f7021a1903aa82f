#include "core/ops/SavedTemplates.h"

#include "core/base/Names.h"
#include "core/edit/deform/LatticeTemplates.h"
#include "core/io/Files.h"
#include "core/ops/Host.h"

#include <QUrl>

namespace keyarc {

QMap<QString, QString> savedTemplates()
{
    QMap<QString, QString> paths;
    for (const QFileInfo& file : userFolder("lattices").entryInfoList({"*.keyarc"}, QDir::Files)) {
        paths[QUrl::fromPercentEncoding(file.completeBaseName().toUtf8())] = file.filePath();
    }
    return paths;
}

QString saveTemplate(const NodePose& lattice, const QString& wanted)
{
    const QStringList taken = savedTemplates().keys();
    QString name = uniqueName(wanted, {taken.begin(), taken.end()});
    const QDir folder = userFolder("lattices");
    folder.mkpath(".");
    saveFile(templateScene(lattice), folder.filePath(QUrl::toPercentEncoding(name, " ", ".") + ".keyarc"));
    return name;
}

} // namespace keyarc
