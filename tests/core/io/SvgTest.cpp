#include "core/io/svg/Svg.h"

#include "core/base/Limits.h"
#include "core/edit/art/Stacking.h"
#include "core/eval/surface/Surface.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/ArtFiles.h"
#include "tests/support/Checks.h"
#include "tests/support/Reopening.h"
#include "tests/support/Samples.h"

#include <QStringEncoder>

using namespace keyarc;
using namespace keyarc::test;

class SvgTest : public QObject {
    Q_OBJECT

    /// In the SVG's own pixels, on a page of 200 by 100.
    static QRectF pageBoxOf(const Document& document, const QString& name)
    {
        const Pose pose = poseOf(document);
        Box3 box;
        for (const NodeId id : document.branches(std::array{idOf(document, name)})) {
            box.extend(vertexBounds(pose, pose.of(id)));
        }
        return {box.min().x() + 100, 50 - box.max().y(), box.sizes().x(), box.sizes().y()};
    }

    static const PropertyValues& valuesOf(const Document& document, const QString& name)
    {
        return document.node(idOf(document, name)).values;
    }

private slots:
    void aShapeLiesWhereTheFileSays_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QRectF>("box");
        const auto row = [](const char* name, const QByteArray& content, const QRectF& box) {
            QTest::newRow(name) << content << box;
        };
        row("rect", R"(<rect id="a" x="10" y="20" width="30" height="40" rx="5"/>)", {10, 20, 30, 40});
        row("units", R"(<rect id="a" x="1in" y="10%" width="25.4mm" height="36pt"/>)", {96, 10, 96, 48});
        row("circle", R"(<circle id="a" cx="50" cy="40" r="10"/>)", {40, 30, 20, 20});
        row("packed numbers", R"(<path id="a" d="M10-.5.5 20l3e1-0z"/>)", {0.5, -0.5, 30, 20.5});
        row("packed flags", R"(<path id="a" d="M20 50a10 10 0 0120 0z"/>)", {20, 40, 20, 10});
        row("small radii grow", R"(<path id="a" d="M20 50A1 1 0 0 0 60 50z"/>)", {20, 50, 40, 20});
        row("quadratic", R"(<path id="a" d="M0 50Q20 10 40 50T80 50z"/>)", {0, 30, 80, 40});
        row("smooth cubic", R"(<path id="a" d="M0 50c0-40 40-40 40 0s40 40 40 0z"/>)", {0, 20, 80, 60});
        row("up to an error", R"(<path id="a" d="M0 0H10V10L30"/>)", {0, 0, 10, 10});
        row("nested transforms",
            R"svg(<g transform="translate(100,10) rotate(90)"><rect id="a" width="20" height="10" transform="scale(2 1)"/></g>)svg",
            {90, 10, 10, 40});
        row("skew", R"svg(<rect id="a" width="10" height="10" transform="skewX(45)"/>)svg", {0, 0, 20, 10});
        row("use", "<defs><rect id='r' width='10' height='10'/></defs><use id='a' xlink:href='#r' x='5' y='7'/>",
            {5, 7, 10, 10});
        row("symbol",
            "<symbol id='s' viewBox='0 0 1 1'><rect width='1' height='1'/></symbol>"
            "<use id='a' href='#s' width='40' height='20'/>",
            {10, 0, 20, 20});
        row("stroke", R"(<line id="a" x1="10" x2="50" y1="20" y2="20" stroke="red" stroke-width="4"
            stroke-linecap="square"/>)",
            {8, 18, 44, 4});
    }

    void aShapeLiesWhereTheFileSays()
    {
        QFETCH(QByteArray, content);
        QFETCH(QRectF, box);
        Loaded loaded = readSvg(svgOf(content), {});
        linkArt(loaded.document, "/art.svg");
        QCOMPARE(loaded.warnings, QStringList());
        const QRectF got = pageBoxOf(loaded.document, "a");
        COMPARE_NEAR(Vec4(got.x(), got.y(), got.width(), got.height()),
                     Vec4(box.x(), box.y(), box.width(), box.height()), 0.05);
        QCOMPARE(differenceBetween(loaded.document, readScene(writeScene(loaded.document)).document), QString());
    }

    void theCascadeChoosesTheColour_data()
    {
        QTest::addColumn<QByteArray>("rules");
        QTest::addColumn<QByteArray>("attributes");
        const auto row = [](const char* name, const QByteArray& rules, const QByteArray& attributes) {
            QTest::newRow(name) << rules << attributes;
        };
        row("short hex", "", "fill='#0F0'");
        row("percentages", "", R"svg(fill="rgb(0%, 100%, 0%)")svg");
        row("hsl", "", R"svg(fill="hsl(120, 100%, 50%)")svg");
        row("currentColor", "g { color: lime }", R"(fill="currentColor")");
        row("inherited", ".outer { fill: lime }", "");
        row("a rule over an attribute", "rect { fill: lime }", R"(fill="red")");
        row("a style over a rule", "#a { fill: red }", R"(style="fill:lime")");
        row("specificity", "g > .one.two { fill: lime } .two { fill: red }", R"(class="one two")");
        row("the later rule", ".one, .x { fill: red } /* } */ .two { fill: lime }", R"(class="two one")");
        row("important", "rect { fill: lime !important }", R"(style="fill:red")");
        row("fallback", "", "fill='url(#missing) lime'");
    }

    void theCascadeChoosesTheColour()
    {
        QFETCH(QByteArray, rules);
        QFETCH(QByteArray, attributes);
        const Document document = readSvg(svgOf(R"(<g class="outer"><rect id="a" width="5" height="5" )" + attributes
                                                + "/></g><style>" + rules + "</style>"),
                                          {})
                                      .document;
        COMPARE_NEAR(valuesOf(document, "a").vector(Property::Color), Vec3(0, 1, 0), 1e-9);
    }

    void aUseLendsItsPaints()
    {
        const QByteArray file = svgOf("<defs><rect id='r' width='5' height='5' fill='context-stroke'/></defs>"
                                      "<use id='a' href='#r' stroke='lime'/>");
        COMPARE_NEAR(valuesOf(readSvg(file, {}).document, "a").vector(Property::Color), Vec3(0, 1, 0), 1e-9);
    }

    void partsKeepTheirNamesGroupsOrderAndEffects()
    {
        const Document document = readSvg(readBytes(sourcePath("tests/data/parts.svg")), {}).document;
        const NodeId head = idOf(document, "Tête");
        QCOMPARE(document.node(head).type, NodeType::Group);
        QCOMPARE(document.node(idOf(document, "Hair")).parent, head);
        QCOMPARE(document.node(idOf(document, "Face")).type, NodeType::Rectangle);
        const QHash<NodeId, int> places = stackPlaces(document);
        QVERIFY(places[idOf(document, "Face")] < places[idOf(document, "Hair")]);
        QCOMPARE(valuesOf(document, "Tête").number(Property::Opacity), 0.5);
        QVERIFY(!valuesOf(document, "Spare").flag(Property::Visible));
        const Brush brush = brushOf(valuesOf(document, "Face"), fillBrush);
        COMPARE_NEAR(brush.end - brush.start, Vec2(20, 0), 1e-9);
        QCOMPARE(brush.stops.back().place, 0.5);
        QCOMPARE(brush.stops.back().alpha, 0.5);
        const PropertyValues hair = valuesOf(document, "Hair");
        QCOMPARE(document.node(hair.choice<NodeId>(Property::MatteSource)).type, NodeType::Ellipse);
        QCOMPARE(strokeStyleOf({}, hair).dashes, std::vector<double>({3, 1}));
        QCOMPARE(infoOf(Property::Compositing).choices[hair.choice<int>(Property::Compositing)], "screen");
    }

    void aFileAsProgramsSaveItGivesTheSameScene()
    {
        const QByteArray clean = svgOf(R"(<rect id="Été" width="5" height="5"/>)");
        const Document wanted = readSvg(clean, {}).document;
        const QString text = QString::fromUtf8(clean);
        for (const QByteArray& saved :
             {QByteArray("\xef\xbb\xbf" + clean + "\r\n"),
              QByteArray(QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom).encode(text)),
              QByteArray(R"(<?xml version="1.0" encoding="ISO-8859-1"?>)" + text.toLatin1()),
              QByteArray(R"(<!DOCTYPE svg [<!ENTITY five "5">]>)"
                         + QByteArray(clean).replace("\"5\"", "\"&five;\""))}) {
            QCOMPARE(differenceBetween(wanted, readSvg(saved, {}).document), QString());
        }
    }

    void whatIsDroppedIsNamed()
    {
        const QString warnings =
            readSvg(
                svgOf(
                    "<rect id='Spinner' width='5' height='5'><animate attributeName='x'/></rect>"
                    "<g id='Loop'><use href='#Loop'/></g><use id='Far' href='other.svg#a'/><foreignObject id='Page'/>"),
                {})
                .warnings.join('\n');
        for (const char* name : {"Spinner", "Loop", "Far", "Page"}) {
            VERIFY_CONTAINS(warnings, name);
        }
    }

    void badInputIsRefusedWithItsCause_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        const auto multiplied = [](const QByteArray& seed) {
            QByteArray levels = "<defs><g id=\"g0\">" + seed + "</g>";
            for (int level = 1; level <= 12; ++level) {
                levels += QString(R"(<g id="g%1">%2</g>)")
                              .arg(level)
                              .arg(QString("<use href='#g%1'/>").arg(level - 1).repeated(10))
                              .toUtf8();
            }
            return svgOf(levels + "</defs><use href='#g12'/>");
        };
        QTest::newRow("a trillion shapes") << multiplied(R"(<rect width="1" height="1"/>)") << "limit";
        QTest::newRow("a trillion empty groups") << multiplied({}) << "limit";
        QTest::newRow("deep") << svgOf(QByteArray("<g>").repeated(5000) + QByteArray("</g>").repeated(5000)) << "limit";
        QTest::newRow("many points") << svgOf(
            QByteArray("<path d='M0 0" + QByteArray("l1 1 1-1").repeated(limits::artPoints / 50) + "'/>").repeated(26))
                                     << "limit";
        QTest::newRow("cut short") << svgOf("<rect/>").chopped(3) << "line 1";
    }

    void badInputIsRefusedWithItsCause()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return readSvg(file, {}); }), cause);
    }
};

KEYARC_TEST(SvgTest)
#include "SvgTest.moc"
