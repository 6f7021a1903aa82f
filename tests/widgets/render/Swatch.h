#pragma once

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"
#include "widgets/render/Images.h"
#include "widgets/render/Renderer.h"

namespace keyarc::test {

/// A sun that shines from the camera at 0°, and from the right at 90°.
inline QByteArray sunAt(double degrees, const QByteArray& more = {})
{
    return R"({"id": "sun", "type": "light", )" + more + R"("rotation": [0, )" + QByteArray::number(degrees) + ", 0]}";
}

/// These colours side by side, each `width` pixels wide.
inline TextureMap stripes(const QList<QColor>& colors, int width = 8)
{
    QImage picture(int(colors.size()) * width, 1, QImage::Format_ARGB32);
    for (int x = 0; x < picture.width(); ++x) {
        picture.setPixelColor(x, 0, colors[x / width]);
    }
    return {std::make_shared<Image>(Image{"stripes.png", encodePng(picture)})};
}

/// The linear light at a point of a picture that is ten units square.
inline Vec3 lightSeenAt(const QImage& picture, double x, double y = 0)
{
    const QColor color =
        picture.pixelColor(int(picture.width() * (0.5 + x / 10)), int(picture.height() * (0.5 - y / 10)));
    return Vec3(color.redF(), color.greenF(), color.blueF()).unaryExpr(&srgbToLinear);
}

/// A square, eight units a side, that faces the camera of a staged() scene. Its UVs run from 0 to 1.
struct Swatch {
    Swatch()
    {
        mesh.positions = Eigen::Matrix<float, 3, 4>{{-4, 4, 4, -4}, {-4, -4, 4, 4}, {0, 0, 0, 0}};
        mesh.normals = Eigen::Vector3f::UnitZ().replicate(1, 4);
        mesh.uvs = Eigen::Matrix<float, 2, 4>{{0, 1, 1, 0}, {1, 1, 0, 0}};
    }

    void set(Property property, double number) { material.values.setNumber(property, number); }

    [[nodiscard]] Document document() const
    {
        Document made =
            sceneOf(staged(R"({"id": "swatch", )" + fields + R"("color": [1, 1, 1]}, )" + others, {}, scene));
        made.materials.emplace_back(material);
        Node& node = made.editNode(idOf(made, "swatch"));
        node.type = NodeType::Mesh;
        node.mesh = std::make_shared<Mesh>(mesh);
        node.materials = {material.id};
        return made;
    }

    [[nodiscard]] QImage drawn(Renderer& renderer, Picture picture = {}) const
    {
        const Pose pose = poseOf(document());
        picture.pose = &pose;
        picture.camera = cameraOf(*pose.camera(), {100, 100});
        return renderer.draw(picture, false);
    }

    Mesh mesh{.indices = {0, 1, 2, 0, 2, 3}, .parts = {{.indexCount = 6}}};
    Material material{.id = firstMaterial, .fileId = "paint"};
    QByteArray fields; ///< Of its node, each followed by a comma.
    QByteArray others = sunAt(0);
    QByteArray scene = R"("ambient": 0,)";
};

} // namespace keyarc::test
