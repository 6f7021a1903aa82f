#include "widgets/window/files/Autosave.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "widgets/editor/Jobs.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace keyarc {
namespace {

// Milliseconds. The pause after a write grows with its duration, so that autosave uses at most a fifth of a core.
constexpr int restTime = 2000;
constexpr int pollTime = 100;
constexpr int restForEachPoll = 4 * pollTime;

QDir recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/keyarc/drafts";
}

} // namespace

RecoveryCopy::RecoveryCopy()
    : RecoveryCopy(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128)))
{
}

RecoveryCopy::RecoveryCopy(QString folder)
    : m_folder(std::move(folder))
    , m_lock(m_folder + ".lock")
{
    m_lock.setStaleLockTime(0); // The lock goes stale only when its process ends, never with age.
}

std::vector<std::shared_ptr<RecoveryCopy>> RecoveryCopy::leftBehind()
{
    std::vector<std::shared_ptr<RecoveryCopy>> recoveryCopies;
    for (const QFileInfo& folder : recoveryFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        if (const auto recoveryCopy = std::make_shared<RecoveryCopy>(folder.filePath());
            recoveryCopy->m_lock.tryLock()) {
            QFileInfo::exists(recoveryCopy->scenePath()) ? recoveryCopies.push_back(recoveryCopy)
                                                         : recoveryCopy->discard();
        }
    }
    return recoveryCopies;
}

QString RecoveryCopy::scenePath() const
{
    return m_folder + "/unsaved.keyarc";
}

QDateTime RecoveryCopy::time() const
{
    return QFileInfo(scenePath()).lastModified();
}

RecoveryCopy::Origin RecoveryCopy::origin() const
{
    QFile file(m_folder + "/origin.json");
    const QJsonObject fields =
        QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
    return {{fields["source"].toString(), fields["unread"].toVariant().toStringList(), fields["digest"].toString()},
            fields["clip"].toInt(),
            fields["frame"].toDouble()};
}

void RecoveryCopy::write(const Document& document, const Origin& origin)
{
    if (!m_lock.isLocked() && !(recoveryFolder().mkpath(".") && m_lock.tryLock())) {
        throw Error(recoveryFolder().path() + ": cannot be written");
    }
    QDir(m_folder).mkpath(".");
    writeBytes(m_folder + "/origin.json",
               QJsonDocument(QJsonObject{{"source", origin.source.path},
                                         {"unread", QJsonArray::fromStringList(origin.source.unread)},
                                         {"digest", origin.source.digest},
                                         {"clip", origin.clip},
                                         {"frame", origin.frame}})
                   .toJson());
    saveFile(document, scenePath());
}

void RecoveryCopy::discard()
{
    QDir(m_folder).removeRecursively();
    m_lock.unlock();
}

Autosave::Autosave(SceneEditor& editor)
    : m_editor(editor)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Autosave::step);
    connect(&editor.history(), &History::indexChanged, this, &Autosave::changed);
    connect(&editor.history(), &History::cleanChanged, this, &Autosave::changed);
}

Autosave::~Autosave()
{
    if (m_writing.valid()) {
        m_writing.wait();
    }
}

void Autosave::discard()
{
    m_timer.stop();
    m_stale = false;
    if (m_writing.valid()) {
        std::exchange(m_writing, {}).wait();
    }
    m_copy->discard();
}

void Autosave::adopt(std::shared_ptr<RecoveryCopy> recoveryCopy)
{
    discard();
    m_copy = std::move(recoveryCopy);
}

void Autosave::changed()
{
    m_stale = true;
    if (m_editor.history().isClean()) {
        discard();
    } else if (!m_timer.isActive()) {
        m_timer.start(restTime / 2);
    }
}

void Autosave::step()
{
    if (!m_writing.valid() && std::exchange(m_stale, false)) {
        const EditorState& state = m_editor.inGesture() ? *m_editor.gestureStart() : m_editor.state();
        m_writing = startJob([recoveryCopy = m_copy, document = state.document,
                              origin = RecoveryCopy::Origin{m_source, state.clip, m_editor.frame()}](
                                 Progress&) { recoveryCopy->write(document, origin); },
                             std::make_shared<Progress>());
        m_polls = 0;
    }
    if (!m_writing.valid()) {
        return;
    }
    if (m_writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        ++m_polls;
        m_timer.start(pollTime);
        return;
    }
    try {
        m_writing.get();
        m_failing = false;
    } catch (const std::exception& error) {
        m_stale = true;
        if (!std::exchange(m_failing, true)) {
            emit m_editor.warned("Autosave failed, so save your work: " + QString::fromUtf8(error.what()));
        }
    }
    m_timer.start(std::max(m_failing ? 10 * restTime : restTime, m_polls * restForEachPoll));
}

} // namespace keyarc
