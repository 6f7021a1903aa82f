#include "core/eval/surface/Surface.h"
#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/Looks.h"
#include "tests/support/Samples.h"

#include <QStringEncoder>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray objSquare =
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nmtllib my paint.mtl\no Größe\nusemtl dark red\nf 1/1 2/1 3/1 4/1\n";
const QByteArray objCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

double areaOf(const Mesh& mesh)
{
    double area = 0;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](int which) -> Vec3 {
            return mesh.positions.col(mesh.indices[first + which]).cast<double>();
        };
        area += (corner(1) - corner(0)).cross(corner(2) - corner(0)).norm() / 2;
    }
    return area;
}

} // namespace

class ObjTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] Loaded opened(const QByteArray& text, const QByteArray& library = "newmtl dark red\n") const
    {
        writeBytes(m_folder.filePath("my paint.mtl"), library);
        writeBytes(m_folder.filePath("model.obj"), text);
        return loadFile(m_folder.filePath("model.obj"));
    }

private slots:
    void itReadsAlikeHoweverItWasSaved_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto with = [](const char* old, const char* changed) {
            return QByteArray(objSquare).replace(old, changed);
        };
        QTest::newRow("plain") << objSquare;
        QTest::newRow("from Windows") << "\xEF\xBB\xBF" + with("\n", "\r\n");
        QTest::newRow("from an old Mac") << with("\n", "\r");
        QTest::newRow("no last newline") << objSquare.trimmed();
        QTest::newRow("counted from the end") << with("1/1 2/1 3/1 4/1", "-4/1 -3/1 -2/1 -1/1");
        QTest::newRow("a last Ctrl-Z") << objSquare.trimmed() + "\x1A";
        QTest::newRow("no-break spaces") << with(" ", "\xC2\xA0");
        QTest::newRow("indented") << "  " + with("\n", "\n \t");
        QTest::newRow("spaces at the ends") << with("\n", "  \n");
        QTest::newRow("no leading zero") << with("v 0 ", "v .0 ");
        QTest::newRow("a continued line") << with("2/1 ", "2/1 \\\n");
        QTest::newRow("comments") << with("4/1", "4/1 # the only face").replace("v 2 1 0", "v 2 1 0 # top");
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(QString(objSquare)));
    }

    void itReadsAlikeHoweverItWasSaved()
    {
        QFETCH(QByteArray, text);
        const Loaded loaded = opened(text,
                                     "\xEF\xBB\xBFnewmtl dark blue\r\nKd 0 0 1\r\nnewmtl dark red\r\nKd 1 0 0\r\nd "
                                     "0.5\r\nmap_kd C:\\art\\gone.png");
        QCOMPARE(loaded.document.nodes.size(), 1);
        QCOMPARE(loaded.document.node(1).name, "Größe");
        const Mesh& mesh = *loaded.document.node(1).mesh;
        QVERIFY(mesh.positions.cols() == 4 && mesh.indices.size() == 6);
        COMPARE_NEAR(vertexBounds(poseOf(loaded.document)).sizes(), Vec3(2, 1, 0), 0);
        COMPARE_NEAR(mesh.uvs.col(0).cast<double>(), Vec2(0, 1), 0);
        COMPARE_NEAR(paintIn(loaded.document, loaded.document.node(1)), Vec4(1, 0, 0, 0.5), 1e-9);
        QCOMPARE(loaded.warnings, {"the texture \"C:/art/gone.png\" is missing"});
    }

    void objectsAndGroupsKeepTheirWholeNames_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QStringList>("nodes"); // Each as parent/name:triangles.
        QTest::newRow("objects") << QByteArray("o Left Arm\nF o Left Leg\nF ")
                                 << QStringList{"/Left Arm:1", "/Left Leg:1"};
        QTest::newRow("a group that comes back")
            << QByteArray("g Left Arm\nF g Left Leg\nF g Left Arm\nF ") << QStringList{"/Left Arm:2", "/Left Leg:1"};
        QTest::newRow("groups of an object")
            << QByteArray("o Chair\ng Seat\nF g Back\nF ") << QStringList{"/Chair:0", "Chair/Seat:1", "Chair/Back:1"};
        QTest::newRow("a group named as its object") << QByteArray("o Box\ng Box\nF ") << QStringList{"/Box:1"};
        QTest::newRow("namesakes") << QByteArray("o Box\nF o Box\nF ") << QStringList{"/Box:1", "/Box 2:1"};
        QTest::newRow("no name") << QByteArray("F ") << QStringList{"/Object:1"};
    }

    void objectsAndGroupsKeepTheirWholeNames()
    {
        QFETCH(QByteArray, text);
        QFETCH(QStringList, nodes);
        const Document scene = opened(objCorners + text.replace("F ", "f 1 2 3\n")).document;
        QStringList found;
        for (const Shared<Node>& node : scene.nodes) {
            found << QString("%1/%2:%3")
                         .arg(node->parent == noNode ? QString() : scene.node(node->parent).name, node->name)
                         .arg(node->mesh ? node->mesh->indices.size() / 3 : 0);
        }
        QCOMPARE(found, nodes);
    }

    void aFaceKeepsItsArea_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<double>("area");
        QTest::newRow("a dart") << QByteArray("v 0 0 0\nv 1 9 0\nv 0 10 0\nv -1 9 0\nv 0 9.5 0\nf 2 3 4 5\n") << 0.5;
        QTest::newRow("an L") << QByteArray("v 2 0 0\nv 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nf 1 2 3 4 5 6\n")
                              << 3.0;
        QByteArray disc;
        QByteArray face = "f";
        for (int corner = 0; corner < 360; ++corner) {
            disc += QString("v %1 %2 0\n").arg(std::cos(toRadians(corner))).arg(std::sin(toRadians(corner))).toUtf8();
            face += ' ' + QByteArray::number(corner + 1);
        }
        QTest::newRow("360 corners") << disc + face << 180 * std::sin(toRadians(1));
    }

    void aFaceKeepsItsArea()
    {
        QFETCH(QByteArray, text);
        QFETCH(double, area);
        COMPARE_NEAR(areaOf(*opened(text).document.node(1).mesh), area, 1e-4);
    }

    void verticesKeepTheirColoursAndNormals()
    {
        const Document scene = opened("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n").document;
        const Mesh& mesh = *scene.node(1).mesh;
        COMPARE_NEAR(mesh.colors.col(1).cast<double>(), Vec4(1, 0.214041, 0, 1), 1e-6);
        COMPARE_NEAR(mesh.colors.col(2).cast<double>(), Vec4::Ones(), 0);
        COMPARE_NEAR(mesh.normals.col(2).cast<double>(), Vec3::UnitZ(), 0);
    }

    void aMaterialWithoutAColourIsGrey()
    {
        const Document plain = opened(objSquare).document;
        COMPARE_NEAR(paintIn(plain, plain.node(1)).x(), linearToSrgb(0.6), 1e-6);
    }

    void aScansColoursAreNotDimmed()
    {
        const Document scene = opened("v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 1\nf 1 2 3\n").document;
        COMPARE_NEAR(scene.node(1).mesh->colors.col(1).cast<double>(), Vec4(0, 1, 0, 1), 1e-6);
        QCOMPARE(scene.node(1).materialOf(0), noMaterial);
    }

    void linesAndPointsArePartsOfTheirOwn()
    {
        const Loaded loaded = opened(objCorners + "f 1 2 3\nl 1 2 3\np 3 -3 # two\nf 3 1\n");
        const Mesh& mesh = *loaded.document.node(1).mesh;
        QCOMPARE(mesh.parts.size(), 3);
        QCOMPARE(mesh.parts[0].indexCount, 3);
        QCOMPARE(mesh.parts[1].lines, (std::vector<std::uint32_t>{0, 1, 1, 2, 2, 0}));
        QCOMPARE(mesh.parts[2].points, (std::vector<std::uint32_t>{2, 0}));
        QCOMPARE(loaded.warnings, QStringList());
    }

    void facesOfOneSmoothingGroupShareTheirNormals()
    {
        // Two faces of one size, which face Z and Y, meet along X.
        const QByteArray corners = objCorners + "v 0 0 1\n";
        const auto firstNormal = [&](const char* faces) -> Vec3 {
            return opened(corners + faces).document.node(1).mesh->normals.col(0).cast<double>();
        };
        COMPARE_NEAR(firstNormal("s 1\nf 1 2 3\nf 1 4 2\n"), Vec3(0, 1, 1).normalized(), 1e-6);
        COMPARE_NEAR(firstNormal("s 1\nf 1 2 3\ns 2\nf 1 4 2\n"), Vec3::UnitZ(), 1e-6);
        QCOMPARE(opened(corners + "s off\nf 1 2 3\n").document.node(1).mesh->normals.size(), 0);
    }

    void whatIsLeftOutIsNamed()
    {
        QCOMPARE(
            opened("mtllib gone away.mtl\n" + objCorners + "f 1 2 3\ncurv 0 1 1 2 3\nend\ncall legs.obj\n").warnings,
            (QStringList{"the material library \"gone away.mtl\" is missing",
                         "its free-form curves and surfaces are not read",
                         "its lines that begin with \"call\" are not read"}));
    }

    void aBadFileNamesItsFault_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a missing vertex") << objSquare + "f 1 2 9\n" << "index 9, which is out of range";
        QTest::newRow("a vertex before the first") << objSquare + "f 1 2 -9\n" << "index -9";
        QTest::newRow("vertex 0") << objSquare + "f 0 1 2\n" << "index 0";
        QTest::newRow("a missing coordinate") << objSquare + "f 1/1 2/1 3/2\n" << "index 2";
        QTest::newRow("a vertex that is not finite") << "v 1e99 0 0\n" + objSquare << "not finite";
        QTest::newRow("decimal commas") << "v 1,5 0 0\n" + objSquare << "\"v 1,5 0 0\" is not a vertex";
        QTest::newRow("commas in a coordinate") << "vt 0,5 0\n" + objSquare << "\"vt 0,5 0\" has a comma";
        QTest::newRow("cut short") << objSquare + "v 1 2" << "\"v 1 2\" is not a vertex";
        QTest::newRow("a coordinate past the limit") << QByteArray(objSquare).replace("vt 0", "vt 1e30") << "limit";
        QTest::newRow("prose") << QByteArray("This is not a model, but a note.") << "no faces";
    }

    void aBadFileNamesItsFault()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return opened(text); }), cause);
    }
};

KEYARC_TEST(ObjTest)
#include "ObjTest.moc"
