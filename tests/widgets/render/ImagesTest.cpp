#include "widgets/render/Images.h"

#include "core/io/Export.h"
#include "core/io/FootageFiles.h"
#include "tests/support/Models.h"
#include "tests/support/WindowDriver.h"

#include <QBuffer>
#include <QPainter>

using namespace keyarc;
using namespace keyarc::test;

class ImagesTest : public WindowDriver {
    Q_OBJECT

    /// Red on the left and blue on the right.
    static QByteArray halves(const char* format)
    {
        QImage picture(64, 32, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QPainter(&picture).fillRect(32, 0, 32, 32, Qt::blue);
        QBuffer buffer;
        picture.save(&buffer, format, 100);
        return buffer.data();
    }

    /// With the EXIF orientation 6: the left of what is stored is the top.
    static QByteArray phonePhoto()
    {
        const QByteArray exif =
            QByteArray::fromHex("FFE1 0022 457869660000 4D4D002A00000008 0001 011200030000000100060000 00000000");
        return halves("jpeg").insert(2, exif);
    }

    /// Two pixels square. `data` is in hex, and begins with any colour map, which has four entries of 24 bits.
    static QByteArray targa(int type, int depth, int descriptor, const char* data)
    {
        const bool mapped = type % 8 == 1;
        return QByteArray::fromHex(mapped ? "0001" : "0000") + char(type)
            + QByteArray::fromHex(mapped ? "0000 0400 18" : "0000 0000 00") + QByteArray::fromHex("0000 0000 0200 0200")
            + char(depth) + char(descriptor) + QByteArray::fromHex(data);
    }

    static QList<QRgb> pixelsOf(const QImage& picture)
    {
        QList<QRgb> pixels;
        for (int at = 0; at < picture.width() * picture.height(); ++at) {
            pixels << picture.pixel(at % picture.width(), at / picture.width());
        }
        return pixels;
    }

    static Image rowOf(const QList<QRgb>& pixels)
    {
        return {"row.png",
                encodePng(QImage(reinterpret_cast<const uchar*>(pixels.data()), int(pixels.size()), 1,
                                 QImage::Format_ARGB32))};
    }

private slots:
    void everyKindOfTgaIsDecoded_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QList<QRgb>>("expected"); // From the top left.
        const QList<QRgb> colors{0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFFFFFFFF};
        const QByteArray plain = targa(2, 24, 0x20, "0000FF 00FF00 FF0000 FFFFFF");
        QTest::newRow("from the top") << plain << colors;
        QTest::newRow("with a footer") << plain + QByteArray(8, '\0') + "TRUEVISION-XFILE." + '\0' << colors;
        QTest::newRow("from the bottom") << targa(2, 24, 0, "FF0000 FFFFFF 0000FF 00FF00") << colors;
        QTest::newRow("from the right") << targa(2, 24, 0x30, "00FF00 0000FF FFFFFF FF0000") << colors;
        QTest::newRow("16 bits") << targa(2, 16, 0x20, "007C E003 1F00 FF7F") << colors;
        QTest::newRow("an idle alpha") << targa(2, 32, 0x20, "0000FF00 00FF0000 FF000000 FFFFFF00") << colors;
        QTest::newRow("colour-mapped") << targa(1, 8, 0x20, "FFFFFF FF0000 00FF00 0000FF 03020100") << colors;
        QTest::newRow("mapped and packed") << targa(9, 8, 0, "FFFFFF FF0000 00FF00 0000FF 010100 010302") << colors;
        QTest::newRow("packed, with alpha") << targa(10, 32, 0x28, "82 0000FF80 00 FF0000FF")
                                            << QList<QRgb>{0x80FF0000, 0x80FF0000, 0x80FF0000, 0xFF0000FF};
        QTest::newRow("grey") << targa(3, 8, 0x20, "004080FF")
                              << QList<QRgb>{0xFF000000, 0xFF404040, 0xFF808080, 0xFFFFFFFF};
    }

    void everyKindOfTgaIsDecoded()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QList<QRgb>, expected);
        QCOMPARE(pixelsOf(decodeImage({"embedded", bytes})), expected);
    }

    void addImageOffersAndTakesEachFormat_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("WebP") << "webp" << halves("webp");
        QTest::newRow("TIFF") << "tif" << halves("tiff");
        QTest::newRow("TGA") << "tga" << targa(10, 24, 0, "83 0000FF");
    }

    void addImageOffersAndTakesEachFormat()
    {
        QFETCH(QString, extension);
        QFETCH(QByteArray, bytes);
        QVERIFY(imageExtensions().contains(extension));
        answerFileDialog(writeFile("sign." + extension, bytes));
        choose("add.image");
        QTRY_VERIFY(document().findByName("sign"));
        QCOMPARE(decodeImage(*document().findByName("sign")->image).pixelColor(0, 0), QColor(Qt::red));

        // As a texture, it is found to be a picture, and goes out as a PNG.
        writeTextured(pathOf("model.obj"), "sign." + extension);
        Progress progress;
        const ExportReport report =
            exportFile(loadFile(pathOf("model.obj")).document, pathOf("out.obj"), {.redraw = redrawn}, progress);
        QCOMPARE(report.lost, QStringList());
        QCOMPARE(QImage(pathOf("out-texture-1.png"), "png").pixelColor(0, 0), QColor(Qt::red));
    }

    void whatCannotBeShownSaysWhy_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("KTX2") << QByteArray("\xABKTX 20\xBB\r\n\x1A\n") << "bark: KTX2 pictures cannot be shown";
        QTest::newRow("AVIF") << QByteArray("\0\0\0\x14"
                                            "ftypmif1\0\0\0\0avif",
                                            20)
                              << "AVIF pictures cannot be shown";
        QTest::newRow("DDS") << QByteArray("DDS \x7C\0\0\0", 8) << "DDS pictures cannot be shown";
        QTest::newRow("a TGA cut short") << targa(2, 24, 0, "0000FF") << "TGA is damaged";
    }

    void whatCannotBeShownSaysWhy()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return decodeImage({"bark", bytes}); }), cause);
    }

    void onlyAnUprightUseTurnsAPhoto()
    {
        const Image photo{"photo.jpg", phonePhoto()};
        QCOMPARE(decodeImage(photo).size(), QSize(32, 64));
        QCOMPARE(decodeImage(photo, false).size(), QSize(64, 32));
        QCOMPARE(redrawn({&photo, nullptr, false}), photo.bytes);
        const Image level{"level.jpg", halves("jpeg")};
        QCOMPARE(redrawn({&level, nullptr, true}), level.bytes);
    }

    void aPhonesPhotoIsExportedUpright()
    {
        const Document scene =
            sceneOf(R"("nodes": [{"id": "photo", "type": "image", "image": 0}], "images": [{"name": "a.jpg", "data": ")"
                    + phonePhoto().toBase64() + R"("}])");
        for (const char* name : {"out.glb", "out.obj"}) {
            Progress progress;
            exportFile(scene, pathOf(name), {.redraw = redrawn}, progress);
            const QByteArray bytes =
                loadFile(pathOf(name)).document.materials.at(0)->map(MapSlot::BaseColor).image->bytes;
            QVERIFY(!bytes.contains("Exif"));
            const QImage stored = QImage::fromData(bytes, "jpeg");
            QCOMPARE(stored.size(), QSize(32, 64));
            QVERIFY(qRed(stored.pixel(16, 16)) > 250 && qBlue(stored.pixel(16, 48)) > 250);
        }
    }

    void anOpacityMapBecomesTheAlpha_data()
    {
        QTest::addColumn<QList<QRgb>>("colors");
        QTest::addColumn<QList<QRgb>>("opacity");
        QTest::addColumn<QList<QRgb>>("expected");
        const QList<QRgb> greys{0xFF404040, 0xFFFFFFFF};
        QTest::newRow("its grey") << QList<QRgb>{0x00FF0000, 0x800000FF} << greys
                                  << QList<QRgb>{0x40FF0000, 0xFF0000FF};
        QTest::newRow("its alpha") << QList<QRgb>{0xFFFF0000, 0xFF0000FF} << QList<QRgb>{0xFF000000, 0x00FFFFFF}
                                   << QList<QRgb>{0xFFFF0000, 0x000000FF};
        QTest::newRow("a smaller colour map")
            << QList<QRgb>{0xFF00FF00} << greys << QList<QRgb>{0x4000FF00, 0xFF00FF00};
        QTest::newRow("no colour map") << QList<QRgb>() << greys << QList<QRgb>{0x40FFFFFF, 0xFFFFFFFF};
    }

    void anOpacityMapBecomesTheAlpha()
    {
        QFETCH(QList<QRgb>, colors);
        QFETCH(QList<QRgb>, opacity);
        QFETCH(QList<QRgb>, expected);
        const Image base = rowOf(colors);
        const Image mask = rowOf(opacity);
        QCOMPARE(pixelsOf(QImage::fromData(redrawn({colors.isEmpty() ? nullptr : &base, &mask}), "png")), expected);
    }
};

KEYARC_TEST(ImagesTest)
#include "ImagesTest.moc"
