#pragma once

#include "core/eval/surface/Look.h"
#include "tests/core/io/Exporting.h"
#include "tests/support/Models.h"

#include <QDir>

namespace keyarc::test {

/// What the tests of OBJ materials share: a folder of small pictures, and a card that takes one material.
class ObjFiles : public Exporting {
protected:
    static inline const QByteArray cardCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
    static inline const QByteArray cardFace = "f 1/1 2/2 3/3\n";

    /// Each has two pixels: green and clear, two middle greys, black and white, and two unit normals.
    static QByteArray pictureNamed(const QString& name)
    {
        static const QHash<QString, QByteArray> pictures{
            {"leaf.png",
             "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAEUlEQVQI12Ng+M/w/z8DAwMAD/kC/mlwFL8AAAAASUVORK5CYII="},
            {"smoke.png",
             "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAAD0lEQVQI12NMSUkxMjICAAcWAcT10HUDAAAAAElFTkSuQmCC"},
            {"mask.png",
             "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAAD0lEQVQI12NgYGD4//8/AAYBAv4Kby8eAAAAAElFTkSuQmCC"},
            {"normals.png",
             "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAAD0lEQVQI12NsaPhvz/AeAAs2Ay9N2mn8AAAAAElFTkSuQmCC"}};
        return QByteArray::fromBase64(pictures.value(name));
    }

    void startWithPictures()
    {
        m_folder = QTemporaryDir();
        for (const char* name : {"leaf.png", "smoke.png", "mask.png", "normals.png"}) {
            put(name, pictureNamed(name));
        }
    }

    void put(const QString& name, const QByteArray& bytes) const
    {
        QVERIFY(QDir().mkpath(QFileInfo(m_folder.filePath(name)).path()));
        writeBytes(m_folder.filePath(name), bytes);
    }

    [[nodiscard]] Loaded openedObj(const QByteArray& text) const
    {
        put("model.obj", text);
        return loadFile(m_folder.filePath("model.obj"));
    }

    /// With the material "Paint", which has these statements.
    [[nodiscard]] Loaded paintedCard(const QByteArray& statements) const
    {
        put("model.mtl", "newmtl Paint\n" + statements);
        return openedObj("mtllib model.mtl\n" + cardCorners + "usemtl Paint\n" + cardFace);
    }

    /// Of the last node.
    static Look lookIn(const Document& document, int part = 0)
    {
        const Pose pose = poseOf(document);
        return lookOf(pose, pose.nodes.back(), *pose.nodes.back().node->geometry(), part);
    }

    static QStringList materialNamesOf(const Document& document)
    {
        QStringList names;
        std::ranges::for_each(document.materials, [&](const Shared<Material>& material) { names << material->name; });
        return names;
    }
};

} // namespace keyarc::test
