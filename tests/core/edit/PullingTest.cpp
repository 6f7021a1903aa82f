#include "core/edit/rig/Pulling.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Transforming.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

class PullingTest : public QObject {
    Q_OBJECT

    [[nodiscard]] NodeId id(const QString& name) const { return idOf(m_document, name); }
    [[nodiscard]] Pose pose() const { return Evaluator(m_document, 0).evaluate(0, Unkeyed::Show); }
    [[nodiscard]] Vec3 placeOf(const QString& name) const { return pose().of(id(name)).origin(); }

    Document m_document;

private slots:
    void init() { m_document = sceneOf(biped({}, R"({"start": 0, "end": 20})")); }

    void aPullKeysOnlyItsChain()
    {
        QCOMPARE(usualPull(m_document, 0, id("Hand L")), 2);
        const Vec3 hand = placeOf("Hand L");
        Puller(m_document, 0, pose(), id("Hand L"), 2).pull(m_document, {}, {-0.2, 0.1, 0.1});
        COMPARE_NEAR(placeOf("Hand L"), hand + Vec3(-0.2, 0.1, 0.1), 1e-9);
        QCOMPARE(m_document.clips[0]->channels.size(), 6);
        QVERIFY(m_document.clips[0]->animates({id("Elbow L"), Property::Rotation, 1}));
    }

    void pinsHoldWhateverIsPulled_data()
    {
        QTest::addColumn<QString>("joint");
        QTest::addColumn<int>("bones");
        QTest::addColumn<Vec3>("offset");
        QTest::addColumn<bool>("arrives");
        QTest::newRow("a crouch") << "Hips" << 0 << Vec3(0.05, -0.3, 0) << true;
        QTest::newRow("a leap") << "Hips" << 0 << Vec3(0, 2, 0) << false;
        QTest::newRow("a lean") << "Hand L" << 4 << Vec3(-0.1, -0.2, 0.3) << true;
        QTest::newRow("a knee") << "Knee L" << 1 << Vec3(0.2, 0, 0) << false;
    }

    void pinsHoldWhateverIsPulled()
    {
        QFETCH(QString, joint);
        QFETCH(int, bones);
        QFETCH(Vec3, offset);
        QFETCH(bool, arrives);
        const QStringList pins{"Ankle L", "Ankle R", "Hand R"};
        keyValues(m_document, {}, vectorValues(id("Elbow R"), Property::Rotation, {0, 100, 0}));
        std::ranges::for_each(
            pins, [&](const QString& pin) { m_document.editNode(id(pin)).values.setNumber(Property::Pinned, 1); });
        const Pose before = pose();
        Puller(m_document, 0, before, id(joint), bones).pull(m_document, {}, offset);
        for (const QString& pin : pins) {
            COMPARE_NEAR(pose().of(id(pin)).world.matrix(), before.of(id(pin)).world.matrix(), 1e-6);
        }
        QCOMPARE((placeOf(joint) - before.of(id(joint)).origin() - offset).norm() < 1e-6, arrives);
    }
};

KEYARC_TEST(PullingTest)
#include "PullingTest.moc"
